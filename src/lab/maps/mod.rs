//! Studies of a cognitive map, as those who draw them with stakeholders make them (Özesmi and Özesmi 2004).
//! A weight that a trait scales is taken at the middle of the trait's range.

pub mod fit;
pub mod loops;
pub mod merge;
pub mod observations;
pub mod sensitivity;
pub mod structure;
#[cfg(test)]
mod tests;
pub mod uncertainty;
