//! Logistic regression, binary and multinomial, by Fisher scoring.

/// The precision of the normal prior on each parameter, which keeps one that the cases say nothing about at 0.
const RIDGE: f64 = 0.1;

/// The most that a parameter moves in one step. A whole step may overshoot where the likelihood is far from quadratic.
const LONGEST_STEP: f64 = 1.5;

/// A fit ends when no parameter moves by more than this, or after [`MOST_STEPS`].
const TOLERANCE: f64 = 1e-4;
const MOST_STEPS: u32 = 60;

/// The step of a numerical derivative, long enough for a model that computes in `f32`.
const DIFFERENCE: f64 = 1e-3;

/// The parameters under which the outcomes of `cases` are likeliest. `logit` gives a case's log odds, and `outcome`
/// whether it happened: 1, 0 or a share between.
pub(super) fn binary<const N: usize, C, M>(
    cases: &[C],
    model: impl Fn([f64; N]) -> M,
    logit: impl Fn(&M, &C) -> f64,
    outcome: impl Fn(&C) -> f64,
) -> [f64; N] {
    maximise(|parameters, sums| {
        let here = model(*parameters);
        let nudged: [M; N] = core::array::from_fn(|place| {
            let mut parameters = *parameters;
            parameters[place] += DIFFERENCE;
            model(parameters)
        });
        for case in cases {
            let score = logit(&here, case);
            let slopes = nudged.each_ref().map(|model| (logit(model, case) - score) / DIFFERENCE);
            let chance = sigmoid(score);
            sums.add(&slopes, outcome(case) - chance, chance * (1.0 - chance));
        }
    })
}

/// The weights under which the choices made are likeliest. A case has the features of each choice, and the one made.
pub(super) fn multinomial<const N: usize, const CHOICES: usize>(cases: &[([[f32; N]; CHOICES], usize)]) -> [f64; N] {
    maximise(|weights, sums| {
        for (choices, made) in cases {
            let choices = choices.map(|features| features.map(f64::from));
            let scores = choices.each_ref().map(|features| dot(features, weights));
            let top = scores.into_iter().fold(f64::MIN, f64::max);
            let odds = scores.map(|score| libm::exp(score - top));
            let total: f64 = odds.iter().sum();
            let chances = odds.map(|odds| odds / total);
            let mean: [f64; N] =
                core::array::from_fn(|place| dot(&choices.each_ref().map(|features| features[place]), &chances));
            for (choice, (features, chance)) in choices.iter().zip(chances).enumerate() {
                let centred = core::array::from_fn(|place| features[place] - mean[place]);
                sums.add(&centred, f64::from(u8::from(choice == *made)), chance);
            }
        }
    })
}

pub(super) fn sigmoid(logit: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-logit))
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

/// The gradient of the log likelihood, and the lower triangle of the Fisher information.
struct Sums<const N: usize> {
    gradient: [f64; N],
    information: [[f64; N]; N],
}

impl<const N: usize> Sums<N> {
    fn add(&mut self, slopes: &[f64; N], residual: f64, variance: f64) {
        for (row, &slope) in slopes.iter().enumerate().filter(|&(_, &slope)| slope != 0.0) {
            self.gradient[row] += residual * slope;
            for (sum, other) in self.information[row][..=row].iter_mut().zip(slopes) {
                *sum += variance * slope * other;
            }
        }
    }

    /// Solves `information * step = gradient` by Cholesky decomposition.
    fn step(self) -> [f64; N] {
        let Self { gradient: mut step, information: mut lower } = self;
        for row in 0..N {
            for column in 0..=row {
                let rest = lower[row][column] - dot(&lower[row][..column], &lower[column][..column]);
                lower[row][column] = if column == row { libm::sqrt(rest) } else { rest / lower[column][column] };
            }
            step[row] = (step[row] - dot(&lower[row][..row], &step[..row])) / lower[row][row];
        }
        for row in (0..N).rev() {
            let later: f64 = (row + 1..N).map(|later| lower[later][row] * step[later]).sum();
            step[row] = (step[row] - later) / lower[row][row];
        }
        step
    }
}

fn maximise<const N: usize>(add_cases: impl Fn(&[f64; N], &mut Sums<N>)) -> [f64; N] {
    let mut parameters = [0.0; N];
    for _ in 0..MOST_STEPS {
        let mut sums = Sums { gradient: parameters.map(|parameter| -RIDGE * parameter), information: [[0.0; N]; N] };
        (0..N).for_each(|place| sums.information[place][place] = RIDGE);
        add_cases(&parameters, &mut sums);
        let step = sums.step();
        let longest = step.iter().fold(0.0, |longest, step| step.abs().max(longest));
        let scale = (LONGEST_STEP / longest).min(1.0);
        parameters.iter_mut().zip(step).for_each(|(parameter, step)| *parameter += scale * step);
        if longest < TOLERANCE {
            break;
        }
    }
    parameters
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use search_core::Random;

    use super::*;

    fn is_near<const N: usize>(found: [f64; N], truth: [f64; N], margin: f64) -> bool {
        found.iter().zip(truth).all(|(found, truth)| (found - truth).abs() < margin)
    }

    #[test]
    fn a_binary_fit_recovers_the_parameters_of_a_curve() {
        let logit = |&[level, growth]: &[f64; 2], &x: &f64| level + libm::exp(growth * x);
        let (truth, cases) = ([-2.0, 0.7], (0..2000).map(|place| f64::from(place) / 1000.0).collect::<Vec<_>>());
        let found = binary(&cases, |parameters| parameters, logit, |x| sigmoid(logit(&truth, x)));
        assert!(is_near(found, truth, 0.01), "{found:?}");
    }

    #[test]
    fn a_multinomial_fit_recovers_the_weights_and_leaves_an_idle_one_at_zero() {
        let (truth, mut random) = ([2.0, -1.0, 0.0], Random::new(1));
        let case = |_| {
            let choices = [(); 4].map(|()| [random.unit() as f32, 2.0 * random.unit() as f32, 0.0]);
            // The greatest of the scores, each plus Gumbel noise, is a draw from their softmax.
            let scores =
                choices.map(|features| dot(&features.map(f64::from), &truth) - libm::log(-libm::log(random.unit())));
            (choices, (0..4).max_by(|&one, &other| scores[one].total_cmp(&scores[other])).unwrap())
        };
        let found = multinomial(&(0..5000).map(case).collect::<Vec<_>>());
        assert!(is_near(found, truth, 0.15) && found[2] == 0.0, "{found:?}");
    }
}
