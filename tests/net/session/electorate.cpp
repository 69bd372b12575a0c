#include "electorate.hpp"

namespace lockstow::test {

void Elector::send(PeerId to, const net::Message& message, Channel channel) {
    const Electorate::Way way(static_cast<std::size_t>(id.value), static_cast<std::size_t>(to.value));
    if (channel == Channel::reliable || !all.cut.contains(way)) all.mail_[way].push_back(message);
}

void Elector::decide(net::Commit& commit, Frame fence) {
    const net::Roster& before = agreement.roster();
    const auto [known, first] = all.built_on_.emplace(before.view, before.epoch);
    all.rival_commits += first ? 0 : 1;
    if (known->second != before.epoch) all.problem = "two rosters of one view were built on";
    if (2 * commit.roster.members.size() < before.members.size()) all.problem = "a minority decided";
    if (commit.roster.host() != id) all.problem = "a follower decided";

    commit.roster.epoch = static_cast<net::View>(all.parents_.size());
    all.parents_.push_back(before.epoch);
    commit.roster.speed_from = fence;
    wish = false;
    const PeerId seated = std::exchange(newcomer, {});
    const auto knows = [&](const net::Voter& other) { return other.view >= before.view; };
    if (!seated || agreement.excluded() != 0 ||
        !std::all_of(agreement.others().begin(), agreement.others().end(), knows))
        return;
    if (std::exchange(all[static_cast<std::size_t>(seated.value)].invited, true)) return;
    commit.roster.members.push_back({seated, seated.value, commit.roster.view});
    send(seated, commit, Channel::reliable);
}

void Elector::resume() { ++all.resumptions; }

bool Elector::take_commit(const net::Commit& commit) {
    if (agreement.roster().view != 0 && all.parents_[commit.roster.epoch] != agreement.roster().epoch) {
        all.problem = "a member installed a roster that does not follow from its last";
    }
    return true;
}

Electorate::Electorate(std::size_t members, std::size_t outsiders) {
    net::Commit first;
    first.roster.view = 1;
    for (std::uint64_t id = 1; id <= members + outsiders; ++id) {
        electors.emplace_back(*this, PeerId{id}).invited = id <= members;
        if (id <= members) first.roster.members.push_back({{id}, id, 0});
    }
    for (Elector& one : electors) {
        if (one.invited) one.agreement.install(first);
    }
}

void Electorate::deliver(const Way& way, const net::Message& message) {
    net::Agreement& to = (*this)[way.second].agreement;
    if (const auto* commit = std::get_if<net::Commit>(&message); commit != nullptr && to.roster().view == 0) {
        if (commit->roster.member({way.second})->since == commit->roster.view &&
            commit->roster.host().value == way.first)
            to.install(*commit);
        return;
    }
    std::visit(
        [&](const auto& body) {
            if constexpr (requires { to.receive(PeerId{}, body); }) to.receive({way.first}, body);
        },
        message);
}

void Electorate::step(const std::function<bool()>& arrives) {
    using State = net::Agreement::State;
    now_ += Elector::step_time;
    for (Elector& one : electors) one.agreement.set_time(now_);
    std::vector<std::pair<Way, std::vector<net::Message>>> due;
    for (auto& [way, messages] : mail_) {
        if (messages.empty() || cut.contains(way) || held.contains(way) || !arrives()) continue;
        due.emplace_back(way, std::exchange(messages, {}));
    }
    for (const auto& [way, messages] : due) {
        if (!(*this)[way.first].alive || !(*this)[way.second].alive) continue;
        for (const net::Message& message : messages) deliver(way, message);
    }
    for (Elector& one : electors) {
        net::Agreement& own = one.agreement;
        if (!one.alive) continue;
        if (regrouping) own.regroup({1});
        own.update();
        if (own.state() != State::member) continue;
        // The steady traffic of play.
        for (const net::Voter& other : own.others()) {
            const auto to = static_cast<std::size_t>(other.member.peer.value);
            if (other.excluded || cut.contains({static_cast<std::size_t>(one.id.value), to})) continue;
            net::Agreement& theirs = (*this)[to].agreement;
            if (theirs.state() == State::member) theirs.heard(one.id, now_, own.roster().view);
        }
    }
}

void Electorate::run(int steps) {
    for (; steps > 0; --steps) step([] { return true; });
}

void Electorate::split(const std::set<std::size_t>& group) {
    for (const std::size_t inside : group) {
        for (std::size_t outside = 1; outside <= electors.size(); ++outside) {
            if (!group.contains(outside)) cut.insert({{inside, outside}, {outside, inside}});
        }
    }
}

void Electorate::break_connection(std::size_t one, std::size_t other) {
    for (const Way& way : {Way(one, other), Way(other, one)}) {
        mail_.erase(way);
        (*this)[way.first].agreement.note_exit({way.second}, net::Exit::silent);
    }
}

PeerId Electorate::outsider() {
    const auto found = std::find_if(electors.begin(), electors.end(), [](const Elector& one) { return !one.invited; });
    return found == electors.end() ? PeerId{} : found->id;
}

std::string Electorate::matches() const {
    std::map<net::View, std::string> by_roster;
    for (const Elector& one : electors) {
        if (!one.alive || one.agreement.state() != net::Agreement::State::member) continue;
        by_roster[one.agreement.roster().epoch] += std::to_string(one.id.value);
    }
    std::string text;
    for (const auto& [roster, members] : by_roster) text += (text.empty() ? "" : "|") + members;
    return text;
}

}  // namespace lockstow::test
