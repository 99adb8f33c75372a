//! Solutions, and the check that one solves a problem.

use statewalk::Solution;
use statewalk::VerifyError::{IllegalStep, NotAGoal, NotAStart, WrongCost};

use crate::graph::Graph;

#[test]
fn a_solution_gives_back_its_steps() {
    let steps = [('a', 1, 5), ('b', 2, 7)];
    let solution = Solution::new(0, steps);
    assert_eq!((solution.states(), solution.actions()), (&[0, 1, 2][..], &['a', 'b'][..]));
    assert_eq!((solution.cost(), solution.steps().len()), (7, 2));
    assert!(solution.steps().map(|(&action, &state, cost)| (action, state, cost)).eq(steps));

    let empty = Solution::<_, char, u8>::new(0, []);
    assert_eq!((empty.cost(), empty.states(), empty.steps().len()), (0, &[0][..], 0));
}

#[test]
fn verify_names_the_first_fault() {
    let graph = Graph::<i64>::new([(0, 1, 5), (1, 2, 2), (1, 2, 4), (1, 2, -9)], 2);
    let verify = |start, steps: &[_]| Solution::new(start, steps.to_vec()).verify(&graph);
    assert_eq!(verify(0, &[(0, 1, 5), (1, 2, 7)]), Ok(()));
    assert_eq!(verify(0, &[(0, 1, 5), (2, 2, 9)]), Ok(()));

    let cases = [
        (verify(1, &[(1, 2, 2)]), NotAStart, "not a start"),
        (verify(0, &[(0, 2, 5)]), IllegalStep(0), "index 0 is not legal"),
        (verify(0, &[(0, 1, 5), (0, 2, 7)]), IllegalStep(1), "index 1 is not legal"),
        (verify(0, &[(0, 1, 4), (1, 2, 7)]), WrongCost(0), "index 0 is wrong"),
        (verify(0, &[(0, 1, 5), (2, 2, 7)]), WrongCost(1), "index 1 is wrong"),
        (verify(0, &[(0, 1, 5), (3, 2, -4)]), WrongCost(1), "index 1 is wrong"),
        (verify(0, &[(0, 1, 5)]), NotAGoal, "not a goal"),
        (verify(0, &[]), NotAGoal, "not a goal"),
    ];
    for (result, error, words) in cases {
        assert_eq!(result, Err(error));
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn verify_allows_for_rounding_noise_and_no_more() {
    let graph = Graph::new([(0, 1, 0.1), (1, 2, 0.2)], 2);
    let verify = |cost| Solution::new(0, [(0, 1, 0.1), (1, 2, cost)]).verify(&graph);
    assert_eq!(verify(0.3), Ok(()));
    for cost in [0.3 + 1e-9, 0.3 - 1e-9, f64::NAN] {
        assert_eq!(verify(cost), Err(WrongCost(1)));
    }
}
