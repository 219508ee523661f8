//! Tables, plots and sentences that are ready for a paper.
