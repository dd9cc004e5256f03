mod pinned;
mod samples;
mod sweep;

/// The greatest error met so far, and where.
#[derive(Default)]
struct Worst {
    ulps: f64,
    at: String,
}

impl Worst {
    /// An error that is NaN counts as infinite.
    fn note(&mut self, ulps: f64, at: impl FnOnce() -> String) {
        let ulps = if ulps.is_nan() { f64::INFINITY } else { ulps };
        if ulps > self.ulps {
            *self = Self { ulps, at: at() };
        }
    }

    /// Prints a row of the table in the numerics chapter, and says whether it keeps its bound.
    fn report(&self, name: &str, bound: f64) -> bool {
        println!("{name:32}{:10.3} (bound {bound})  {}", self.ulps, self.at);
        self.ulps <= bound
    }
}
