//! `train --sweep`, and the ranking by play.
