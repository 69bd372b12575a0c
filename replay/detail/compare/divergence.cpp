#include <lockstow/replay/bisect.hpp>

#include <fmt/format.h>

namespace lockstow {

std::optional<std::string> Divergence::cause() const {
    for (const DifferingField& field : fields) {
        if (auto written_by = joint_cause(field.cause_a, field.cause_b)) return written_by;
    }
    return std::nullopt;
}

std::string Divergence::text() const {
    std::string result = fmt::format("{} vs {}: ", a, b);
    if (!found()) {
        result += unproved ? "cannot tell\n" : "no divergence\n";
    } else if (unproved) {
        result +=
            fmt::format("the layout differs, and behaviour may too: not every old value is accounted for {} frame {}\n",
                        kind == DivergenceKind::start ? "from" : "at", frame.value);
    } else if (layout_only) {
        result += fmt::format("hashes differ from frame {}, but only the state's layout does\n", frame.value);
    } else if (kind == DivergenceKind::start) {
        result += fmt::format("the start differs, before frame {}\n", frame.value);
    } else {
        result += fmt::format("the {} at frame {}\n",
                              kind == DivergenceKind::inputs ? "inputs differ" : "simulation differs", frame.value);
    }
    result += print_fields(fields, a, b, max_divergence_fields_shown);
    for (const std::string& note : notes) result += note + "\n";
    return result;
}

}  // namespace lockstow
