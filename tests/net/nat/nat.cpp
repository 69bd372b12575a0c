// Preloaded into a process, this puts its UDP socket behind a NAT on the loopback network.
//
// NAT_ADDRESS is the NAT's own address, such as 127.0.1.1. Every kind lets a datagram in only from an address and port
// that has been sent to from the same outer port. NAT_KIND is one of:
//   restricted  one outer port for all destinations
//   symmetric   an outer port for each destination
//   changing    symmetric, and all ports are forgotten after every 150 datagrams sent

#include <arpa/inet.h>
#include <dlfcn.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <map>
#include <string_view>

namespace {

using Remote = std::pair<in_addr_t, in_port_t>;

template <class Function>
Function* system_call(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

std::string_view setting(const char* name) {
    const char* const value = std::getenv(name);
    if (value == nullptr) std::abort();
    return value;
}

Remote remote_of(const msghdr& message) {
    const auto* const address = static_cast<const sockaddr_in*>(message.msg_name);
    return {address->sin_addr.s_addr, address->sin_port};
}

int bind_outside(int socket, in_port_t port) {
    sockaddr_in outer{};
    outer.sin_family = AF_INET;
    outer.sin_port = port;
    outer.sin_addr.s_addr = inet_addr(setting("NAT_ADDRESS").data());
    return system_call<decltype(bind)>("bind")(socket, reinterpret_cast<const sockaddr*>(&outer), sizeof outer);
}

struct Nat {
    int inner = -1;               ///< the process's own socket
    std::map<Remote, int> outer;  ///< the socket through which each destination is reached
    unsigned sent = 0;

    int socket_for(const Remote& remote) {
        const std::string_view kind = setting("NAT_KIND");
        if (kind == "changing" && ++sent % 150 == 0) {
            for (const auto& [to, socket] : outer) close(socket);
            outer.clear();
        }
        const auto [mapping, is_new] = outer.emplace(remote, inner);
        if (is_new && kind != "restricted") {
            mapping->second = socket(AF_INET, SOCK_DGRAM, 0);
            if (bind_outside(mapping->second, 0) != 0) std::abort();
        }
        return mapping->second;
    }
};

Nat nat;

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the system's names are reserved
extern "C" {

int bind(int socket, const sockaddr* address, socklen_t size) noexcept {
    if (address->sa_family != AF_INET) return system_call<decltype(bind)>("bind")(socket, address, size);
    nat.inner = socket;
    return bind_outside(socket, reinterpret_cast<const sockaddr_in*>(address)->sin_port);
}

ssize_t sendmsg(int socket, const msghdr* message, int flags) {
    static auto* const real = system_call<decltype(sendmsg)>("sendmsg");
    return real(socket == nat.inner ? nat.socket_for(remote_of(*message)) : socket, message, flags);
}

ssize_t recvmsg(int socket, msghdr* message, int flags) {
    static auto* const real = system_call<decltype(recvmsg)>("recvmsg");
    if (socket != nat.inner) return real(socket, message, flags);
    const msghdr asked = *message;
    for (const auto& [remote, outer] : nat.outer) {
        for (ssize_t size = 0; size >= 0;) {
            *message = asked;
            size = real(outer, message, flags | MSG_DONTWAIT);
            const auto mapping = size >= 0 ? nat.outer.find(remote_of(*message)) : nat.outer.end();
            if (mapping != nat.outer.end() && mapping->second == outer) return size;
        }
    }
    // What came to a port with no mapping is thrown away, so that it does not keep the process awake.
    if (nat.outer.empty() || setting("NAT_KIND") != "restricted") {
        *message = asked;
        real(socket, message, flags | MSG_DONTWAIT);
    }
    errno = EWOULDBLOCK;
    return -1;
}

ssize_t sendto(int socket, const void* bytes, size_t size, int flags, const sockaddr* to, socklen_t to_size) {
    iovec part{const_cast<void*>(bytes), size};
    const msghdr message{const_cast<sockaddr*>(to), to_size, &part, 1};
    return sendmsg(socket, &message, flags);
}

ssize_t recvfrom(int socket, void* bytes, size_t size, int flags, sockaddr* from, socklen_t* from_size) {
    iovec part{bytes, size};
    msghdr message{from, from != nullptr ? *from_size : 0, &part, 1};
    const ssize_t received = recvmsg(socket, &message, flags);
    if (from != nullptr) *from_size = message.msg_namelen;
    return received;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
