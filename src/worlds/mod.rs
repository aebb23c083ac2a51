//! The kinds of world, a folder each. Worlds know nothing of minds.

pub mod arena;
pub mod beacons;
pub mod cafe;
pub mod city;
pub mod episodes;
pub mod grid;
pub mod juggling;
pub mod maze;
pub mod multiplexer;
pub mod pacman;
pub mod pasture;
pub mod sailing;
pub mod sandbox;
pub mod table;
pub mod timetable;
pub mod workplace;
