//! Seeded tasks in which trucks of limited capacity deliver packages.

use super::strips::{Operator, Task};

const CAPACITY: usize = 3;

/// A task whose towns lie on a square grid with `side` towns each way.
pub fn transport(side: usize, trucks: usize, packages: usize, mut seed: u64) -> Task {
    let towns = side * side;
    let mut random_town = || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % towns
    };
    // The facts about each truck come first, and then those about each package.
    let (per_truck, per_package) = (towns + CAPACITY + 1, towns + trucks);
    let truck_at = |truck, town| truck * per_truck + town;
    let carries = |truck, count| truck_at(truck, towns + count);
    let package_at = |package, town| trucks * per_truck + package * per_package + town;
    let inside = |package, truck| package_at(package, towns + truck);

    let mut operators = Vec::new();
    let mut add = |name, unchanged: &[usize], deletes: &[usize], adds: &[usize]| {
        let preconditions = [unchanged, deletes].concat();
        operators.push(Operator {
            name,
            preconditions,
            adds: adds.into(),
            deletes: deletes.into(),
        });
    };
    for (truck, town) in pairs(trucks, towns) {
        let here = [truck_at(truck, town)];
        let distance =
            |to: usize| (to / side).abs_diff(town / side) + (to % side).abs_diff(town % side);
        for to in (0..towns).filter(|&to| distance(to) == 1) {
            add(format!("drive truck {truck} to town {to}"), &[], &here, &[truck_at(truck, to)]);
        }
        for (package, count) in pairs(packages, CAPACITY) {
            let unloaded = [package_at(package, town), carries(truck, count)];
            let loaded = [inside(package, truck), carries(truck, count + 1)];
            add(format!("load package {package} on truck {truck}"), &here, &unloaded, &loaded);
            add(format!("unload package {package} in town {town}"), &here, &loaded, &unloaded);
        }
    }

    let (mut start, mut goal) = (Vec::new(), Vec::new());
    for truck in 0..trucks {
        start.extend([truck_at(truck, random_town()), carries(truck, 0)]);
    }
    for package in 0..packages {
        start.push(package_at(package, random_town()));
        goal.push(package_at(package, random_town()));
    }
    Task { fact_count: package_at(packages, 0), operators, start, goal }
}

fn pairs(rows: usize, cols: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..rows).flat_map(move |row| (0..cols).map(move |col| (row, col)))
}
