//! The file of a figure, in the format that its name asks for: PDF, PNG or SVG.

use std::collections::BTreeMap;
use std::path::Path;

use pdf_writer::{Finish, Name, Pdf, Rect, Ref, TextStr};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Tree};

use crate::engine::{Error, Result};
use crate::store::{Content, FIGURE_MAKER, Output, Replace};

/// Names that promise a format which is not written. Any other name gets SVG.
const OTHER_FORMATS: [&str; 16] = [
    "avif", "bmp", "emf", "eps", "gif", "heic", "jpeg", "jpg", "pgf", "ps", "svgz", "tex", "tif", "tiff",
    "webp", "wmf",
];
/// SVG has 96 pixels to the inch, and PDF 72 points.
const POINTS_A_PIXEL: f32 = 0.75;
/// A PNG has this many dots along each pixel of the SVG, which makes 300 to the inch.
const MAGNIFICATION: f32 = 3.125;
const DOTS_A_METRE: u32 = 11_811;
const MOST_DOTS: f32 = 64e6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Encoding {
    Svg,
    Pdf,
    Png,
}

pub struct FigureFile {
    pub output: Output,
    encoding: Encoding,
}

/// The font comes with animat, since a server may have none. The machine's own fill in any letters that it lacks.
fn parse(svg: &str) -> Result<Tree> {
    let mut options = Options::default();
    let fonts = options.fontdb_mut();
    fonts.load_font_data(dejavu::sans_condensed::regular().to_vec());
    let families = fonts.faces().flat_map(|face| &face.families);
    let family = families.map(|(family, _)| family.clone()).next().unwrap_or_default();
    if !svg.is_ascii() {
        fonts.load_system_fonts();
        // The machine's wider faces of the same family would be taken in place of ours.
        let rivals =
            fonts.faces().skip(1).filter(|face| face.families.iter().any(|(name, _)| *name == family));
        let rivals: Vec<_> = rivals.map(|face| face.id).collect();
        rivals.into_iter().for_each(|id| fonts.remove_face(id));
    }
    // This comes last, since loading the machine's fonts also sets its choice.
    fonts.set_sans_serif_family(family);
    Tree::from_str(svg, &options).map_err(Error::new)
}

fn pdf(tree: &Tree) -> Result<Vec<u8>> {
    let (drawing, root) =
        svg2pdf::to_chunk(tree, svg2pdf::ConversionOptions::default()).map_err(Error::new)?;
    let mut next = Ref::new(1);
    let [facts, catalog, pages, page, contents] = [(); 5].map(|()| next.bump());
    let mut numbers = BTreeMap::new();
    let drawing = drawing.renumber(|old| *numbers.entry(old).or_insert_with(|| next.bump()));
    let root = *numbers.get(&root).ok_or_else(|| Error::new("the figure is empty"))?;
    let [width, height] = [tree.size().width(), tree.size().height()].map(|pixels| pixels * POINTS_A_PIXEL);
    let name = Name(b"Figure");
    let mut file = Pdf::new();
    // This comes first, since it is how the file is known for one of ours.
    file.document_info(facts).creator(TextStr(FIGURE_MAKER));
    file.catalog(catalog).pages(pages);
    file.pages(pages).kids([page]).count(1);
    let mut sheet = file.page(page);
    sheet.parent(pages).media_box(Rect::new(0.0, 0.0, width, height)).contents(contents);
    sheet.resources().x_objects().pair(name, root);
    sheet.finish();
    let mut steps = pdf_writer::Content::new();
    steps.transform([width, 0.0, 0.0, height, 0.0, 0.0]).x_object(name);
    file.stream(contents, &steps.finish());
    file.extend(&drawing);
    Ok(file.finish())
}

fn png(tree: &Tree) -> Result<Vec<u8>> {
    let [width, height] =
        [tree.size().width(), tree.size().height()].map(|pixels| (pixels * MAGNIFICATION).floor());
    let too_large = || Error::new("this figure is too large for a PNG; use PDF or SVG");
    let canvas = (width * height <= MOST_DOTS).then(|| Pixmap::new(width as u32, height as u32));
    let mut canvas = canvas.flatten().ok_or_else(too_large)?;
    canvas.fill(resvg::tiny_skia::Color::WHITE);
    resvg::render(tree, Transform::from_scale(MAGNIFICATION, MAGNIFICATION), &mut canvas.as_mut());
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, canvas.width(), canvas.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: DOTS_A_METRE,
        yppu: DOTS_A_METRE,
        unit: png::Unit::Meter,
    }));
    encoder.add_text_chunk("Software".into(), FIGURE_MAKER.into()).map_err(Error::new)?;
    let mut writer = encoder.write_header().map_err(Error::new)?;
    writer.write_image_data(canvas.data()).and_then(|()| writer.finish()).map_err(Error::new)?;
    Ok(bytes)
}

impl FigureFile {
    pub fn claim(path: &Path, replace: Replace) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let encoding = match extension.as_str() {
            "pdf" => Encoding::Pdf,
            "png" => Encoding::Png,
            other if OTHER_FORMATS.contains(&other) => {
                let cause =
                    format!("a figure cannot be written as .{other}; end its name in .svg, .pdf or .png");
                return Err(Error::new(cause).in_file(path.display()));
            }
            _ => Encoding::Svg,
        };
        Ok(Self { output: Output::claim(path, Content::Figure, replace)?, encoding })
    }

    pub fn write(&self, svg: &str) -> Result<()> {
        let bytes = match self.encoding {
            Encoding::Svg => return self.output.write(svg),
            Encoding::Pdf => parse(svg).and_then(|tree| pdf(&tree)),
            Encoding::Png => parse(svg).and_then(|tree| png(&tree)),
        };
        self.output.write_bytes(&bytes.map_err(|error| error.in_file(self.output.path().display()))?)
    }
}
