#include <lockstow/sim/rules/detail/text/command_fields.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace lockstow::text {
namespace {

struct FieldPrinter {
    const Vocabulary& words;
    std::string_view name;

    template <Identifier NameId>
    std::string operator()(NameId* id) const {
        return words.print_name(*id);
    }
    std::string operator()(ActorId* actor) const { return words.print(*actor); }
    std::string operator()(StackId* stack) const { return '@' + std::to_string(stack->value); }
    std::string operator()(SpawnerId* spawner) const { return std::to_string(spawner->value); }
    std::string operator()(Player* player) const { return Vocabulary::print(*player); }
    std::string operator()(Slot* slot) const { return std::to_string(slot->value); }
    std::string operator()(Vec2* point) const { return to_string(point->x) + ' ' + to_string(point->y); }
    std::string operator()(Fixed* number) const { return to_string(*number); }
    std::string operator()(bool* flag) const { return std::string(*flag ? name : ""); }
    std::string operator()(std::uint32_t* number) const { return std::to_string(*number); }
    std::string operator()(std::uint64_t* number) const { return std::to_string(*number); }
    std::string operator()(Address* address) const { return words.print(*address); }
    std::string operator()(std::optional<Address>* address) const {
        return *address ? words.print(**address) : "anywhere";
    }
    std::string operator()(Target* target) const { return words.print(*target); }
    std::string operator()(StackRef* stack) const { return words.print(*stack); }
    std::string operator()(Within* within) const { return words.print(*within); }
    std::string operator()(Direction* direction) const { return std::string(name_of(*direction)); }
    template <class T>
    std::string operator()(std::optional<T>* value) const {
        return *value ? (*this)(&**value) : "";
    }
    std::string operator()(std::string* text) const {
        if (text->empty()) return "-";
        const bool bare = is_plain_word(*text) && !is_keyword(fold_case(*text)) && !opens_with_curly_quote(*text);
        return bare ? *text : quote(*text);
    }
    std::string operator()(Bytes* bytes) const {
        std::string digits;
        for (const std::uint8_t byte : *bytes) {
            for (const int digit : {byte / 16, byte % 16}) digits += "0123456789abcdef"[digit];
        }
        return quote(digits);
    }
    std::string operator()(std::vector<Trait>* traits) const {
        std::vector<std::string> parts;
        for (const Trait& trait : *traits) parts.push_back(words.print_name(trait.id) + '=' + to_string(trait.value));
        return join(parts);
    }
};

struct FieldReader {
    const Vocabulary& words;
    Tokens& in;
    std::string_view name;

    template <Identifier NameId>
    void operator()(NameId* id) const {
        *id = words.read_name<NameId>(in);
    }
    void operator()(ActorId* actor) const { *actor = words.read_actor(in); }
    void operator()(StackId* stack) const {
        in.expect("@");
        stack->value = in.number("a stack's id");
    }
    void operator()(SpawnerId* spawner) const { spawner->value = in.number("a spawner's id"); }
    void operator()(Player* player) const { *player = Vocabulary::read_player(in); }
    void operator()(Slot* slot) const { slot->value = in.number("a slot"); }
    void operator()(Vec2* point) const {
        point->x = in.decimal("a number for x");
        point->y = in.decimal("a number for y");
    }
    void operator()(Fixed* number) const { *number = in.decimal("a number"); }
    void operator()(bool* flag) const { *flag = in.take(name); }
    void operator()(std::uint32_t* number) const { *number = in.number(name == "count" ? "a count" : "a number"); }
    void operator()(std::uint64_t* number) const { *number = in.number("a number", 0, UINT64_MAX); }
    void operator()(Address* address) const { *address = words.read_address(in); }
    void operator()(Target* target) const { *target = words.read_target(in); }
    void operator()(StackRef* stack) const { *stack = words.read_stack(in); }
    void operator()(Within* within) const { *within = words.read_within(in); }
    void operator()(std::optional<Address>* address) const {
        if (in.peek(1) == "[" || !in.take("anywhere")) *address = words.read_address(in);
    }
    void operator()(Direction* direction) const { *direction = in.one_of<Direction>("direction"); }
    void operator()(Bytes* save) const { *save = words.read_save(in); }
    template <class T>
    void operator()(std::optional<T>* value) const {
        (*this)(&value->emplace());
    }
    void operator()(std::string* text) const {
        if (name == "name" && is_keyword(in.peek()))
            in.fail(mention(in.peek()) + " is a keyword, and cannot be a name");
        if (!in.take("-")) *text = in.word_or_quoted("a " + std::string(name));
    }
    void operator()(std::vector<Trait>* traits) const {
        do {
            const auto id = words.read_name<TraitId>(in);
            in.expect("=");
            traits->push_back({id, in.decimal("a number")});
        } while (in.take(",") || in.peek(1) == "=");
    }
};

/// A piece of a syntax: a literal, a field, or a literal and then a field that are left out together.
struct SyntaxPart {
    std::string_view literal;
    std::string_view field;
    bool optional = false;
    bool joined = false;  ///< no space comes before it, or inside it
};

/// As `find_first_of`, which is several times slower.
std::size_t size_before(std::string_view text, char one, char other) {
    std::size_t size = 0;
    while (size < text.size() && text[size] != one && text[size] != other) ++size;
    return size;
}

/// Takes the first part off `syntax`.
SyntaxPart take_part(std::string_view& syntax) {
    SyntaxPart part;
    part.joined = !syntax.starts_with(' ');
    if (!part.joined) syntax.remove_prefix(1);
    part.optional = syntax.starts_with('[');
    const std::size_t end = part.optional ? syntax.find(']') + 1 : size_before(syntax, ' ', '[');
    const std::string_view text = part.optional ? syntax.substr(1, end - 2) : syntax.substr(0, end);
    syntax.remove_prefix(end);
    part.literal = text.substr(0, size_before(text, ' ', '{'));
    if (const std::size_t brace = text.find('{'); brace != std::string_view::npos) {
        part.field = text.substr(brace + 1, text.size() - brace - 2);
    }
    return part;
}

std::string placeholder_for(std::string_view name, const FieldPointer& field) {
    if (std::holds_alternative<Vec2*>(field)) return "X Y";
    if (std::holds_alternative<Within*>(field)) return "in STACK] [of ACTOR";
    if (std::holds_alternative<std::optional<StackRef>*>(field)) return "STACK";
    std::string word(name);
    if (std::holds_alternative<bool*>(field)) return word;
    for (char& letter : word) letter = letter < 'a' ? letter : static_cast<char>(letter - 'a' + 'A');
    return word;
}

/// The syntax as the manual shows it: `ACTOR give ITEM[*COUNT] [partial]`.
std::string usage_of(const CommandFields& fields) {
    std::string usage;
    std::string_view rest = fields.syntax();
    for (std::size_t brace = rest.find('{'); brace != std::string_view::npos; brace = rest.find('{')) {
        const std::string_view name = rest.substr(brace + 1, rest.find('}') - brace - 1);
        usage.append(rest.substr(0, brace)).append(placeholder_for(name, fields[name]));
        rest.remove_prefix(brace + name.size() + 2);
    }
    return usage += rest;
}

struct VerbWord {
    std::string_view word;
    bool follows_actor = false;
};

template <class... Commands>
constexpr std::array<VerbWord, sizeof...(Commands)> verbs_of(const std::variant<Commands...>* /*command*/) {
    const auto verb_of = [](std::string_view syntax) {
        const bool follows_actor = syntax.starts_with('{');
        if (follows_actor) syntax.remove_prefix(syntax.find(' ') + 1);
        return VerbWord{syntax.substr(0, syntax.find(' ')), follows_actor};
    };
    return {verb_of(Commands::syntax)...};
}

/// The position in `Command` of the command that is next.
std::size_t find_verb(const Vocabulary& words, Tokens& in) {
    constexpr auto verbs = verbs_of(static_cast<const Command*>(nullptr));
    for (const bool follows_actor : {false, true}) {
        for (std::size_t index = 0; index < verbs.size(); ++index) {
            const VerbWord& verb = verbs[index];
            if (verb.follows_actor == follows_actor && verb.word == in.peek(follows_actor ? 1 : 0)) return index;
        }
    }
    Tokens probe = in;
    words.read_actor(probe);
    const bool is_actor = probe.ok();
    std::vector<std::string_view> known;
    if (!is_actor) known.assign(keywords.begin(), keywords.end());
    for (const VerbWord& verb : verbs) {
        if (verb.follows_actor == is_actor) known.push_back(verb.word);
    }
    if (is_actor) in = std::move(probe);
    const std::string word = in.word("a command");
    in.fail(unknown_name(is_actor ? "command" : "actor or keyword", word, known));
    return 0;
}

bool starts_here(const SyntaxPart& part, const CommandFields& fields, const Tokens& in) {
    if (!part.literal.empty()) return in.peek() == part.literal;
    const FieldPointer field = fields[part.field];
    if (std::holds_alternative<Within*>(field)) return in.peek() == "in" || in.peek() == "of";
    if (std::holds_alternative<ContainerId*>(field)) return !in.at_end();
    return in.peek() == (std::holds_alternative<StackId*>(field) ? "@" : part.field);
}

/// The stack that this part stands for, if `rest` goes on with its count, which comes before its `in` and `of`.
StackRef* counted_stack(const SyntaxPart& part, const CommandFields& fields, std::string_view rest) {
    return rest.starts_with("[*") ? stack_in(fields[part.field]) : nullptr;
}

/// Whether to print an optional part that has its default value, because the text would mean something else without.
bool is_needed(const SyntaxPart& part, const Command& command) {
    const auto* const equip = std::get_if<Equip>(&command);
    return part.field == "revision" || (part.field == "address" && equip != nullptr && !equip->within.empty());
}

}  // namespace

std::string print_command(const Vocabulary& words, const Command& command) {
    Command blank = blank_command(command.index());
    const CommandFields defaults(blank);
    const CommandFields fields(const_cast<Command&>(command));
    std::string out;
    const auto print = [&](const SyntaxPart& part) {
        const FieldPrinter printer{words, part.field};
        const std::string value = part.field.empty() ? "" : std::visit(printer, fields[part.field]);
        if (part.optional && value == std::visit(printer, defaults[part.field]) && !is_needed(part, command)) return;
        if (!part.joined) out += ' ';
        out += part.literal;
        if (!part.joined && !part.literal.empty() && !value.empty()) out += ' ';
        out += value;
    };
    for (std::string_view syntax = fields.syntax(); !syntax.empty();) {
        const SyntaxPart part = take_part(syntax);
        const StackRef* const stack = counted_stack(part, fields, syntax);
        const Within* const within = stack != nullptr ? within_of(*stack) : nullptr;
        if (within == nullptr || within->empty()) {
            print(part);
            continue;
        }
        out += ' ' + words.print(stack_within(plain_name(*stack)));
        print(take_part(syntax));
        out += ' ' + words.print(*within);
    }
    return out;
}

Command read_command(const Vocabulary& words, Tokens& in) {
    Command command = blank_command(find_verb(words, in));
    if (!in.ok()) return command;
    const CommandFields fields(command);
    bool has_revision = false;
    const auto read = [&](const SyntaxPart& part) {
        has_revision = has_revision || part.field == "revision";
        if (!part.literal.empty()) in.expect(part.literal);
        if (!part.field.empty()) std::visit(FieldReader{words, in, part.field}, fields[part.field]);
    };

    // Optional parts that follow each other may come in any order.
    std::vector<SyntaxPart> offered;
    const auto read_offered = [&] {
        const auto is_next = [&](const SyntaxPart& part) { return starts_here(part, fields, in); };
        for (auto part = offered.begin();
             (part = std::find_if(offered.begin(), offered.end(), is_next)) != offered.end();) {
            read(*part);
            offered.erase(part);
        }
        offered.clear();
    };
    for (std::string_view syntax = fields.syntax(); !syntax.empty();) {
        const SyntaxPart part = take_part(syntax);
        if (part.optional) {
            offered.push_back(part);
            continue;
        }
        read_offered();
        StackRef* const stack = counted_stack(part, fields, syntax);
        if (stack == nullptr) {
            read(part);
            continue;
        }
        const StackName name = words.read_stack_name(in);
        if (const SyntaxPart count = take_part(syntax); starts_here(count, fields, in)) read(count);
        *stack = stack_within(name, words.read_within(in));
    }
    read_offered();
    if (auto* const accept = std::get_if<Accept>(&command); accept != nullptr && !has_revision)
        accept->revision = words.world().trade(accept->actor, accept->other).value_or(TradeView{}).revision;
    if (!in.finish()) in.add_to_failure(" (" + usage_of(fields) + ')');
    return command;
}

}  // namespace lockstow::text

namespace lockstow {

std::string print_command(const World& world, const Command& command) {
    return text::print_command(text::Vocabulary(world), command);
}

Result<Command> parse_command(const World& world, std::string_view text) {
    text::Tokens in(text);
    Command command = text::read_command(text::Vocabulary(world), in);
    if (const Status read = in.finish(); !read) return read.error();
    return command;
}

}  // namespace lockstow
