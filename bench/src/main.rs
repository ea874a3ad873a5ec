//! Prints the library's benchmarks as Markdown. Arguments pick some by name.

mod baseline;
mod kernel;
mod links;
mod timing;

fn main() {
    let benchmarks: [(&str, fn()); _] = [
        ("squares", kernel::squares),
        ("shapes", kernel::shapes),
        ("routes", kernel::routes),
        ("rules", kernel::rules),
        ("forward", kernel::forward),
        ("links", links::links),
    ];
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    if wanted == ["--instruction-set"] {
        return println!("{}", baseline::instruction_set());
    }
    for (name, run) in benchmarks {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            println!("\n## {name}, with {}\n", baseline::instruction_set());
            run();
        }
    }
}
