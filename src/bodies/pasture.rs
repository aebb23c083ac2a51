//! What a sheepdog sees. Places are offsets from the dog.

use super::typed::sighting;

sighting! {
    pub struct Sheep = "sheep" {
        x: f32 = "x";
        y: f32 = "y";
        /// How far it moved on the last tick.
        speed: f32 = "speed";
        enemy_distance: f32 = "enemy_distance";
        is_penned: bool = "penned";
    }
}

sighting! {
    pub struct Shepherd = "shepherd" {
        x: f32 = "x";
        y: f32 = "y";
    }
}

sighting! {
    pub struct Rock = "rock" {
        x: f32 = "x";
        y: f32 = "y";
    }
}

sighting! {
    pub struct Gate = "gate" {
        x: f32 = "x";
        y: f32 = "y";
    }
}

sighting! {
    /// Its place is that of the map's top left corner.
    pub struct FieldSeen = "field" {
        x: f32 = "x";
        y: f32 = "y";
        width: f32 = "width";
        height: f32 = "height";
        pen: f32 = "pen";
        is_open: bool = "open";
    }
}
