#include <lockstow/cli/net/detail/shared.hpp>
#include <lockstow/cli/net/verbs.hpp>

namespace lockstow::cli {

void add_net_verbs(Program& program) {
    program.verbs.push_back(net::netsim_verb());
#ifdef LOCKSTOW_HAS_ENET
    program.verbs.push_back(net::host_verb(program));
    program.verbs.push_back(net::join_verb());
#endif
}

void add_serve_verb([[maybe_unused]] Program& program) {
#ifdef LOCKSTOW_HAS_ENET
    program.verbs.push_back(net::serve_verb());
#endif
}

}  // namespace lockstow::cli
