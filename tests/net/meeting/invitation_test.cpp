#include <boost/test/unit_test.hpp>

#include <lockstow/net/enet/invitation.hpp>

BOOST_AUTO_TEST_SUITE(invitation_suite)

using namespace lockstow;

namespace {

const Invitation sample{{"192.0.2.10", 7777}, {{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 255}}};

std::string read_back(std::string_view text) {
    const Result<Invitation> read = Invitation::parse(text);
    return read ? read->text() : read.error().message;
}

}  // namespace

BOOST_AUTO_TEST_CASE(an_invitation_keeps_its_server_key_and_privacy) {
    for (const std::string& host : std::vector<std::string>{"192.0.2.10", "0.0.0.0", "Meet.example.org", "192.0.2.010",
                                                            "1.2.3", "1.2.3.256", "a", std::string(253, 'x')}) {
        for (const bool private_addresses : {false, true}) {
            const Result<Invitation> read =
                Invitation::parse(Invitation{{host, 65'535}, sample.key, private_addresses}.text());
            BOOST_TEST_REQUIRE(static_cast<bool>(read), host);
            BOOST_TEST(read->server.text() == host + ":65535");
            BOOST_TEST(read->key.text() == sample.key.text());
            BOOST_TEST(read->private_addresses == private_addresses);
        }
    }
    BOOST_TEST(sample.text().size() == 7U * 6 + 6);
    BOOST_TEST(Invitation{}.key.text() != Invitation{}.key.text());
}

BOOST_AUTO_TEST_CASE(what_chat_programs_and_typing_do_is_forgiven) {
    const std::string text = sample.text();
    const auto with = [&](char old, std::string_view fresh) {
        std::string changed;
        for (const char c : text) changed += c == old ? fresh : std::string_view(&c, 1);
        BOOST_TEST(changed != text);
        return changed;
    };
    std::string lower = text;
    for (char& c : lower) c = static_cast<char>(std::tolower(c));
    for (const std::string& typed :
         {lower, "invitation: " + text + "\r\n", "`" + text + "`.", with('-', ""), with('-', " \n "),
          with('-', "\xE2\x80\x93"), with('-', "\xE2\x80\x8B"), with('0', "O"), with('1', "l"), with('1', "I")}) {
        BOOST_TEST(read_back(typed) == text);
    }
}

BOOST_AUTO_TEST_CASE(every_slip_is_caught) {
    const std::string text = sample.text();
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '-') continue;
        for (const char other : std::string_view("0123456789ABCDEFGHJKMNPQRSTUVWXYZ")) {
            std::string typed = text;
            typed[at] = other;
            BOOST_TEST(static_cast<bool>(Invitation::parse(typed)) == (other == text[at]), typed);
        }
        BOOST_TEST(!Invitation::parse(std::string(text).erase(at, 1)));
        BOOST_TEST(!Invitation::parse(text.substr(0, at)));
    }
    BOOST_TEST(read_back(text.substr(0, 20)) ==
               "the invitation is cut short: it has 18 letters and digits, and should have 42");
    BOOST_TEST(read_back(text + " ok").starts_with("the invitation is too long"));
    BOOST_TEST(read_back(std::string(text).replace(15, 1, "Z")).find("wrong letter") != std::string::npos);
    BOOST_TEST(read_back("hello there").starts_with("this is not an invitation"));
    BOOST_TEST(read_back(" \n") == "the invitation is empty");
}

BOOST_AUTO_TEST_CASE(an_address_needs_a_host_and_a_port) {
    for (const char* const bad : {"", "host", ":7", "host:", "host:0", "host:65536", "host:7x", "host:-1", "a b:7"}) {
        const Result<NetworkAddress> read = NetworkAddress::parse(bad);
        BOOST_TEST((!read && read.error().code == ErrorCode::bad_argument), bad);
    }
    BOOST_TEST(NetworkAddress::parse("my-host.example:7")->text() == "my-host.example:7");
}

BOOST_AUTO_TEST_SUITE_END()
