#include <lockstow/scenario/detail/expectations.hpp>
#include <lockstow/scenario/detail/queries.hpp>
#include <lockstow/scenario/detail/step_text.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>

#include <algorithm>

namespace lockstow::scenario {
namespace {

using text::Record;
using text::Token;
using text::Tokens;

/// The rest of the line, spaced as values print: `potion * 5` is `potion*5`.
Value read_value(Tokens& in) {
    if (in.at_end()) in.fail_expecting("a value, or - for nothing");
    Value value;
    bool joined = false;
    while (!in.at_end()) {
        const Token token = in.rest().front();
        const bool is_sign = token.kind == Token::Kind::sign;
        is_sign ? static_cast<void>(in.take(token.text)) : static_cast<void>(in.word_or_quoted("a value"));
        if (token.text == "*" && in.take("1")) continue;
        if (value.words.empty() || !(joined || (is_sign && token.text != "@"))) value.words.emplace_back();
        const bool needs_quotes = token.kind == Token::Kind::quoted && !text::is_plain_word(token.text);
        value.words.back() += needs_quotes ? text::quote(token.text) : token.text;
        joined = is_sign && token.text != "]";
    }
    return value;
}

/// How two numbers compare, if both are numbers.
std::optional<std::strong_ordering> compare_numbers(const std::string& a, const std::string& b) {
    if (text::parse_whole(a) && text::parse_whole(b)) return *text::parse_whole(a) <=> *text::parse_whole(b);
    if (parse_fixed(a) && parse_fixed(b)) return *parse_fixed(a) <=> *parse_fixed(b);
    return std::nullopt;
}

/// Fails unless the next word, or with `to_end` all that are left, have this form. It reads none of them.
void check_form(Form form, const text::Vocabulary& words, Tokens& in, bool to_end) {
    Tokens ahead = in;
    do {
        read_word(form, words, ahead);
    } while (to_end && ahead.ok() && !ahead.at_end());
    if (!ahead.ok()) in.fail(ahead.finish().error().message);
}

/// Reads a comparison and the value after it.
Verdict judge_value(const Value& value, const text::Vocabulary& words, Tokens& in) {
    const std::string comparison(in.peek());
    if (!in.take("!=") && !in.take("<") && !in.take(">")) in.expect("=");
    if (in.peek() == "=") in.fail("there is no " + comparison + "=; the comparisons are =, !=, < and >");
    if (comparison == "!=") check_form(value.form, words, in, true);
    const bool is_bound = comparison == "<" || comparison == ">";
    const std::string expected = is_bound ? to_string(in.decimal("a number")) : read_value(in).print();
    const std::string actual = value.print();
    const auto order = value.form == Form::number ? compare_numbers(actual, expected) : std::nullopt;
    const bool equal = order ? *order == 0 : fold_case(actual) == fold_case(expected);
    if (comparison == "=") return {equal, expected, actual};
    if (comparison == "!=") return {!equal, "anything but " + expected, actual};
    if (comparison == "<") return {order && std::is_lt(*order), "less than " + expected, actual};
    return {order && std::is_gt(*order), "more than " + expected, actual};
}

/// Reads kinds, each followed by any of its fields.
std::vector<Record> read_patterns(const text::Vocabulary& words, Tokens& in, bool of_events, bool are_excluded) {
    std::vector<Record> patterns;
    do {
        Record& pattern = patterns.emplace_back();
        pattern.kind = of_events ? name_of(in.one_of<EventKind>("event")) : name_of(in.one_of<Omission>("omission"));
        while (in.peek(1) == "=") {
            const std::string_view field = text::record_fields[in.one_of("field", text::record_fields)];
            in.expect("=");
            if (are_excluded) check_form(form_of_field(field), words, in, false);
            std::string value = in.take("@") ? "@" : "";
            if (field == "reason") {
                value = of_events ? name_of(in.one_of<Refusal>("reason")) : name_of(in.one_of<Reason>("reason"));
            } else {
                value += in.word("a value");
            }
            pattern.fields.emplace_back(field, std::move(value));
        }
        in.take(",");
    } while (!in.at_end());
    return patterns;
}

bool matches(const Record& pattern, const Record& record) {
    const auto has = [&](const auto& wanted) {
        for (const auto& [name, value] : record.fields) {
            if (name == wanted.first) return fold_case(value) == wanted.second;
        }
        return wanted.second == "-";
    };
    return pattern.kind == record.kind && std::all_of(pattern.fields.begin(), pattern.fields.end(), has);
}

std::string print_records(const std::vector<Record>& records, std::string_view separator) {
    Words lines;
    for (const Record& record : records) lines.push_back(record.print());
    return lines.empty() ? "-" : text::join(lines, separator);
}

Verdict judge_patterns(const std::vector<Record>& records, const text::Vocabulary& words, Tokens& in, bool of_events) {
    Verdict verdict;
    verdict.actual = print_records(records, "\n            ");
    const std::string comparison(in.peek());
    if (!in.take("=") && !in.take("include") && !in.take("exclude")) in.fail_expecting("=, include or exclude");
    const auto patterns = comparison == "=" && in.take("-")
                              ? std::vector<Record>{}
                              : read_patterns(words, in, of_events, comparison == "exclude");
    verdict.expected = print_records(patterns, ", ");
    if (comparison == "=") {
        verdict.holds = std::equal(patterns.begin(), patterns.end(), records.begin(), records.end(), matches);
    } else if (comparison == "include") {
        auto next = patterns.begin();
        for (const Record& record : records) {
            if (next != patterns.end() && matches(*next, record)) ++next;
        }
        verdict.holds = next == patterns.end();
        verdict.expected = "among them, in this order: " + verdict.expected;
    } else {
        verdict.holds = std::find_first_of(patterns.begin(), patterns.end(), records.begin(), records.end(), matches) ==
                        patterns.end();
        verdict.expected = "none of: " + verdict.expected;
    }
    return verdict;
}

Verdict judge_preview(Stepper& stepper, Tokens& in, bool of_steps) {
    std::optional<Tokens> after = in.cut_at_last("=");
    const LoggedCommand step = read_step(stepper.words(), in);
    if (!after) in.fail_expecting("\"=\"");
    if (!step.command || !step.answers.empty()) in.fail("only a plain command can be previewed");
    if (!in.ok()) return {};
    World& world = stepper.world();
    const Preview preview = step.player ? world.preview(*step.player, *step.command) : world.preview(*step.command);

    Verdict verdict;
    if (of_steps) {
        Value steps;
        for (const ReachStep& each : preview.steps()) {
            steps.words.emplace_back(name_of(each.action));
            steps.words.push_back(stepper.words().print_name(each.item));
            steps.words.push_back(std::to_string(each.frames));
        }
        verdict = {false, read_value(*after).print(), steps.print()};
        verdict.holds = verdict.expected == verdict.actual;
    } else {
        const ExpectedOutcome expected = ExpectedOutcome::read(*after);
        verdict = {expected.met_by(preview.outcome), expected.print(), describe_outcome(preview.outcome)};
    }
    if (const Status read = after->finish(); !read) in.fail(read.error().message);
    return verdict;
}

}  // namespace

void Expectations::forget_events() {
    events_.clear();
    reasons_.clear();
}

void Expectations::after(Stepper& stepper, const LoggedCommand& /*step*/, const Outcome& /*outcome*/) {
    for (const Event event : stepper.world().latest_events()) events_.push_back(event);
    const std::span<const Explanation> reasons = stepper.world().explanations();
    reasons_.insert(reasons_.end(), reasons.begin(), reasons.end());
}

Verdict Expectations::judge_records(Stepper& stepper, std::optional<ActorId> actor, Tokens& in) const {
    std::vector<Record> records;
    const auto gather = [&](const auto& all) {
        for (const auto& each : all) {
            if (each.actor == actor.value_or(each.actor)) records.push_back(text::record_of(stepper.words(), each));
        }
    };
    const bool of_events = in.word("events or reasons") == "events";
    of_events ? gather(events_) : gather(reasons_);
    return judge_patterns(records, stepper.words(), in, of_events);
}

Verdict Expectations::judge_hash(Stepper& stepper, Tokens& in) const {
    const bool equal = !in.take("!=");
    if (equal) in.expect("=");
    const std::string word = in.word("a hash");
    const auto named = hashes_.find(word);
    const std::optional<Hash> hash = named != hashes_.end() ? named->second : text::parse_whole(word, 16);
    if (named == hashes_.end() && (!hash || word.size() != 2 * sizeof(Hash))) {
        in.fail("expected 16 hex digits or a name given to remember, not " + text::mention(word));
    }
    const Hash actual = stepper.world().hash();
    return {(actual == hash) == equal, (equal ? "" : "anything but ") + hash_to_string(hash.value_or(0)),
            hash_to_string(actual)};
}

Verdict Expectations::judge(Stepper& stepper, const Keyboard& keyboard, Tokens& in) const {
    const auto compare = [&](const Value& value) { return judge_value(value, stepper.words(), in); };
    if (in.take("keys")) return compare(keyboard.query(in));
    const auto at_records = [&] { return in.peek() == "events" || in.peek() == "reasons"; };
    // An actor may have the name of a query, so it comes first where something follows it.
    Tokens as_actor = in;
    const ActorId actor = stepper.words().read_actor(as_actor);
    if (!as_actor.ok() || !text::is_plain_word(as_actor.peek())) {
        if (at_records()) return judge_records(stepper, std::nullopt, in);
        if (in.take("hash")) return judge_hash(stepper, in);
        if (in.take("preview")) return judge_preview(stepper, in, false);
        if (in.take("steps")) return judge_preview(stepper, in, true);
        if (in.take("frames")) return compare(Value::number(std::to_string(stepper.world().frame().value)));
        if (in.take("ground")) {
            const std::uint64_t count = stepper.world().ground_count(stepper.words().read_name<ItemId>(in));
            return compare(Value::number(std::to_string(count)));
        }
    }
    in = std::move(as_actor);
    if (at_records()) return judge_records(stepper, actor, in);
    return compare(query_actor(stepper, actor, in));
}

}  // namespace lockstow::scenario
