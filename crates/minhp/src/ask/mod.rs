//! The questions, a file each. `pick` alone chooses the solver that answers one.

mod hopeless;
mod least_cap;
mod pick;
mod reach;
