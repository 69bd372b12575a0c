#include <lockstow/sim/rules/detail/parsing/codecs.hpp>
#include <lockstow/sim/rules/detail/parsing/keys.hpp>

namespace lockstow::content {
namespace {

void slot_keys(Keys& keys, SlotSpec& slot) {
    keys("name", slot.name, tag);
    keys("accepts", slot.accepts, query);
    keys("max_stack", slot.max_stack, optional_of(whole(1, limits::count)));
    keys("aliases", slot.aliases, distinct(tag, SIZE_MAX));
    if (keys.table().reading() && keys.table().in().find("name") == nullptr) keys.table().error("a slot needs a name");
}

void slot_form(const TomlCursor& cursor, SlotSpec& slot) {
    const bool is_table = cursor.reading() ? cursor.in().kind == TomlNode::Kind::table
                                           : !is_empty(slot.accepts) || slot.max_stack || !slot.aliases.empty();
    one_form(cursor, is_table ? 1 : 0, form(tag, slot.name), form(table_of<slot_keys>, slot));
}

/// Each layout has one key for its room. An edit or a `like` that changes the layout supersedes the other layouts'
/// keys.
void check_layout(const TomlCursor& table, ContainerSpec& container) {
    const TomlNode* layout = table.in().find("layout");
    const auto only_for = [&](Layout owner, std::string_view key, auto member) {
        const TomlNode* node = table.in().find(key);
        if (node == nullptr || container.layout == owner) return;
        container.*member = ContainerSpec{}.*member;
        if (layout != nullptr && (layout->layer > node->layer || node->inherited)) return;
        table.at(key).error("is only for layout = " + text::quote(name_of(owner)));
    };
    only_for(Layout::list, "capacity", &ContainerSpec::capacity);
    only_for(Layout::grid, "size", &ContainerSpec::size);
    only_for(Layout::slots, "slots", &ContainerSpec::slots);
    if (container.layout == Layout::slots && container.slots.empty())
        table.at("slots").error("needs at least one slot");
}

void check_hotbar(const TomlCursor& table, const ContainerSpec& container) {
    if (container.hotbar) {
        if (container.layout == Layout::grid) table.at("hotbar").error("a grid cannot be a hotbar");
        if (!container.equips && table.in().find("equips") != nullptr)
            table.at("equips").error("a hotbar always equips");
        return;
    }
    if (container.auto_select) table.at("auto_select").error("needs hotbar = true");
    if (container.skip_empty) table.at("skip_empty").error("needs hotbar = true");
    if (container.active_only) table.at("active_only").error("needs hotbar = true");
    if (container.carried) table.at("carried").error("needs hotbar = true");
    if (container.keep_selection) table.at("keep_selection").error("needs hotbar = true");
}

void check_slots(const TomlCursor& table, const ContainerSpec& container) {
    const bool takes_anything =
        !container.carried && (container.equips || container.hotbar) && is_empty(container.accepts);
    std::set<std::string_view> seen;
    for (std::size_t i = 0; i < container.slots.size(); ++i) {
        const SlotSpec& slot = container.slots[i];
        if (slot.name.empty()) continue;
        const TomlCursor slots = table.at("slots");
        const TomlCursor cursor = slots.child(slots.in().children[i]);
        if (!seen.insert(slot.name).second) cursor.error(text::mention(slot.name) + " is listed twice");
        if (takes_anything && is_empty(slot.accepts)) {
            cursor.warn("neither slot " + text::mention(slot.name) +
                        " nor its container has accepts, so any item can end up equipped there");
        }
    }
    if (takes_anything && container.layout != Layout::slots) {
        table.warn("has no accepts, so any item can end up equipped there");
    }
}

}  // namespace

void container_keys(Keys& keys, ContainerSpec& container) {
    keys("layout", container.layout, choice);
    keys("capacity", container.capacity, whole(0, limits::capacity));
    keys("size", container.size, list_of(whole(1, limits::grid_side)));
    keys("slots", container.slots, list_of(slot_form, limits::capacity));
    keys("tags", container.tags, list_of(tag));
    keys("priority", container.priority, whole(INT32_MIN, INT32_MAX));
    keys("accepts", container.accepts, query);
    keys("max_weight", container.max_weight, optional_of(weight));
    keys("accessible", container.accessible, flag);
    keys("equips", container.equips, flag);
    keys("hotbar", container.hotbar, flag);
    keys("auto_select", container.auto_select, flag);
    keys("skip_empty", container.skip_empty, flag);
    keys("active_only", container.active_only, flag);
    keys("carried", container.carried, flag);
    keys("keep_selection", container.keep_selection, flag);
    keys("access", container.access, choice);
    keys("max_stack", container.max_stack, optional_of(whole(1, limits::count)));
    keys("aliases", container.aliases, distinct(word, SIZE_MAX));
    if (!keys.table().reading()) return;
    check_layout(keys.table(), container);
    check_hotbar(keys.table(), container);
    check_slots(keys.table(), container);
}

}  // namespace lockstow::content
