#include <lockstow/cli/detail/verbs/junit.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace lockstow::cli::verbs {

namespace {

std::string xml_text(std::string_view raw) {
    // XML allows neither control characters nor bytes that are not UTF-8, and a trip through JSON mends the latter.
    const Json valid = Json::parse(Json(printable(raw)).dump()).value_or(Json(""));
    std::string text;
    for (const char character : std::get<std::string>(valid.value())) {
        switch (character) {
            case '&': text += "&amp;"; break;
            case '<': text += "&lt;"; break;
            case '>': text += "&gt;"; break;
            case '"': text += "&quot;"; break;
            default: text += character;
        }
        // Nor does it allow U+FFFE and U+FFFF, which become U+FFFD.
        if (text.ends_with("\xEF\xBF\xBE") || text.ends_with("\xEF\xBF\xBF")) text.back() = '\xBD';
    }
    return text;
}

}  // namespace

std::string junit_xml(const std::vector<TestedFile>& files) {
    std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n";
    for (const TestedFile& file : files) {
        const std::string path = xml_text(file.path);
        const auto failed =
            std::count_if(file.cases.begin(), file.cases.end(), [](const CaseResult& one) { return !one.passed; });
        xml +=
            fmt::format("  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" time=\"{:.3f}\">\n", path,
                        file.cases.size(), file.unreadable ? 0 : failed, file.unreadable ? failed : 0, file.seconds);
        for (const CaseResult& one : file.cases) {
            xml += fmt::format(R"(    <testcase classname="{}" time="{:.3f}" name="{}")", path,
                               file.cases.size() == 1 ? file.seconds : one.seconds, xml_text(one.name));
            xml +=
                one.passed
                    ? "/>\n"
                    : fmt::format("><{0} message=\"{1}\">{2}</{0}></testcase>\n", file.unreadable ? "error" : "failure",
                                  xml_text(one.message.substr(0, one.message.find('\n'))), xml_text(one.message));
        }
        xml += "  </testsuite>\n";
    }
    return xml + "</testsuites>\n";
}

}  // namespace lockstow::cli::verbs
