//! Tables as spreadsheets save them.

pub mod numbers;
pub mod row;
pub mod splitter;
pub mod workbook;
