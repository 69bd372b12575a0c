#include "worlds.hpp"

namespace lockstow::fuzz {
namespace {

bool run_content(ByteSpan input) {
    const ContentReport report = Content::check(std::array{ContentText{as_text(input), "given.toml"}});
    require(report.errors.empty() == (report.content != nullptr), "there is either content or an error");
    for (const std::string& error : report.errors) require(error.starts_with("given.toml:"), "errors name the file");
    if (!report.content) return false;

    const std::string printed = report.content->to_toml();
    const ContentPtr again = must(Content::parse(printed), "printed content parses");
    require(again->to_toml() == printed, "printed content prints the same");
    const auto world = busy_world(report.content, 2, 1);
    require_sound(*world);
    require(busy_world(again, 2, 1)->hash() == world->hash(), "printed content plays the same");
    return true;
}

std::vector<Bytes> content_seeds() {
    std::vector<Bytes> seeds{to_bytes(as_bytes(rich_content()->to_toml())),
                             to_bytes(as_bytes("item.a.data.b = 1\nitem.c = { like = 'a', display.d.e = 'f' }"))};
    for (const std::string_view folder : {"tests/scenarios", "tools/examples"}) {
        for (const auto& file : files_under(in_source(folder), ".toml")) {
            seeds.push_back(to_bytes(as_bytes(contents_of(file))));
        }
    }
    return seeds;
}

const Target content_target{"content", run_content, content_seeds};

}  // namespace
}  // namespace lockstow::fuzz
