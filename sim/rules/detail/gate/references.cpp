#include <lockstow/sim/rules/detail/gate/references.hpp>

namespace lockstow {

namespace {

template <class Name, class Reference>
Name first_word_of(const Reference& reference) {
    return std::visit(
        [](const auto& form) -> Name {
            if constexpr (requires { form.within; }) {
                return form.name;
            } else {
                return form;
            }
        },
        reference);
}

}  // namespace

StackName plain_name(const StackRef& stack) { return first_word_of<StackName>(stack); }

TargetName plain_name(const Target& target) { return first_word_of<TargetName>(target); }

StackRef stack_within(const StackName& name, Within within) {
    if (!within.empty()) return NestedStack{name, std::move(within)};
    return std::visit([](const auto& form) { return StackRef(form); }, name);
}

Target target_within(const TargetName& name, Within within) {
    if (!within.empty()) return NestedTarget{name, std::move(within)};
    return std::visit([](const auto& form) { return Target(form); }, name);
}

}  // namespace lockstow
