#include <lockstow/bench/workload.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace lockstow::bench {

namespace {

std::vector<Workload> all_workloads() {
    std::vector<Workload> all;
    add_frame_workloads(all);
    add_store_workloads(all);
    add_object_workloads(all);
    add_replay_workloads(all);
    add_session_workloads(all);
    add_join_workloads(all);
#ifdef LOCKSTOW_HAS_SERVE_WORKLOAD
    add_serve_workload(all);
#endif
    add_math_workloads(all);
    add_call_workloads(all);
    return all;
}

std::string duration_text(double ns) {
    if (ns >= 1e6) return fmt::format("{:.2f} ms", ns / 1e6);
    return ns >= 1e3 ? fmt::format("{:.2f} us", ns / 1e3) : fmt::format("{:.1f} ns", ns);
}

Result<cli::Report> run_bench(const cli::Call& call) {
    const Options options{call.number("--seed"), call.number<std::uint32_t>("--shrink")};
    const std::vector<Workload> all = all_workloads();
    std::vector<std::string> names = call.texts("NAME");
    for (std::size_t i = 0; !call.has("NAME") && i < all.size(); ++i) names.push_back(all[i].name);

    cli::Report report;
    cli::Json results = cli::Json::list();
    for (const std::string& name : names) {
        const Workload& workload =
            *std::find_if(all.begin(), all.end(), [&](const Workload& one) { return one.name == name; });
        const Result<Measurement> measured = workload.run(options);
        if (!measured) return measured.error().in(name);
        cli::Json result = cli::Json::object().set("name", name).set("ns", measured->ns);
        std::string line = fmt::format("{:<15} {:>10}", name, duration_text(measured->ns));
        if (measured->baseline_ns) {
            const double speedup = *measured->baseline_ns / std::max(measured->ns, 1e-3);
            result.set("baseline_ns", *measured->baseline_ns).set("speedup", speedup);
            line += fmt::format("   baseline {:>10}   speedup {:.2f}", duration_text(*measured->baseline_ns), speedup);
        }
        line += workload.target.empty() ? "\n" : fmt::format("   (target: {})\n", workload.target);
        for (const auto& [key, value] : measured->figures) {
            result.set(key, value);
            line += fmt::format("{:<16}{} {:.{}f}\n", "", key, value, value >= 100 ? 0 : 2);
        }
        cli::Json parts = cli::Json::list();
        for (const Part& part : measured->parts) {
            parts.add(cli::Json::object().set("name", part.name).set("ns", part.ns).set("tenfold_ns", part.tenfold_ns));
            line += fmt::format("  {:<20} {:>10}   at ten times the size {:>10}   ratio {:.1f}\n", part.name,
                                duration_text(part.ns), duration_text(part.tenfold_ns), part.tenfold_ns / part.ns);
        }
        if (!measured->parts.empty()) result.set("parts", std::move(parts));
        results.add(result.set("target", workload.target));
        call.print(line);
    }
    report.json.set("results", std::move(results));
    return report;
}

}  // namespace

void add_bench_verb(cli::Program& program) {
    std::vector<std::string> names;
    for (const Workload& workload : all_workloads()) names.push_back(workload.name);
    program.verbs.push_back(
        {"bench",
         "Time workloads beside their baselines",
         "bench army duel --seed 7",
         {cli::Option::choice("NAME", "The workloads to run; all of them by default", std::move(names)).repeated(),
          cli::Option::number("--seed", "The seed of random play", 0, UINT64_MAX).by_default("0"),
          cli::Option::number("--shrink", "Divide every size by this, for a quick try", 1, 100'000).by_default("1")},
         run_bench});
}

}  // namespace lockstow::bench
