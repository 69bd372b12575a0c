#include <lockstow/sim/rules/content/content.hpp>
#include <lockstow/sim/rules/detail/state/catalogue.hpp>

namespace lockstow {
namespace {

const ItemValue* value_in(const ItemSpec* item, ItemValues ItemSpec::*table, std::string_view key) {
    if (item == nullptr) return nullptr;
    const auto found = (item->*table).find(fold_case(key));
    return found != (item->*table).end() ? &found->second : nullptr;
}

}  // namespace

Content::Content(ContentSpec spec, Hash hash)
    : spec_(std::move(spec)), hash_(hash), catalogue_(std::make_unique<const rules::Catalogue>(spec_, names_)) {}

Content::~Content() = default;

std::string_view Content::name(std::string_view domain, std::uint64_t id) const {
    const auto known = names_.find(std::string(domain));
    if (known == names_.end()) return {};
    const auto found = known->second.find(id);
    return found != known->second.end() ? found->second : std::string_view();
}

const ItemSpec* Content::item(ItemId id) const {
    const rules::Item* const found = catalogue_->items.find(id);
    return found != nullptr ? found->spec : nullptr;
}

const ContainerSpec* Content::container(ContainerId id) const {
    const rules::Container* const found = catalogue_->containers.find(id);
    return found != nullptr ? found->spec : nullptr;
}

const ItemValue* Content::data(ItemId id, std::string_view key) const {
    return value_in(item(id), &ItemSpec::data, key);
}

const ItemValue* Content::display(ItemId id, std::string_view key) const {
    return value_in(item(id), &ItemSpec::display, key);
}

}  // namespace lockstow
