//! Files: reading text as people save it, writing without ever leaving half a file, and the
//! envelopes of saves and traces.

mod content;
mod errors;
mod foreign;
mod format;
mod home;
mod output;
mod save;
mod sheet;
mod text;
pub mod trace;
mod workbook;

pub use content::{
    Content, EXPORT_HEADING, FIGURE_MAKER, MAP_HEADING, MODEL_HEADING, MODELER_REMARK, SEARCH_HEADING,
    TABLE_CORNER,
};
pub use errors::{io_error, json_error};
pub use foreign::{Foreign, xml_root};
pub use format::Format;
pub use home::{Home, REPLAY_EXTENSION, unique_stem};
pub use output::{Output, Replace, open_own, write_unless_there};
pub use save::{Breakpoint, Brief, Length, Save, SavedMind, SavedSimulation};
pub use sheet::csv_text;
pub use text::{read_bytes, read_head, read_text, refuse_streams, text_of};
pub use workbook::{Workbook, WorkbookKind};
