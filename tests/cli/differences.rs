//! Did a change matter? Variants compared by deal.
