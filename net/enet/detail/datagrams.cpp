#include <lockstow/net/enet/detail/datagrams.hpp>

#include <enet/enet.h>

#ifdef __linux__
#include <netinet/in.h>
#include <sys/socket.h>
#endif

#include <array>

namespace lockstow::net {

namespace {

/// Room for what a fast transfer brings between two updates. The system may grant less.
constexpr int socket_buffer_size = 2 << 20;

ENetAddress to_enet(Endpoint endpoint) { return {ENET_HOST_TO_NET_32(endpoint.address), endpoint.port}; }
Endpoint from_enet(const ENetAddress& address) { return {ENET_NET_TO_HOST_32(address.host), address.port}; }

/// Windows counts the users of its sockets.
struct SocketLibrary {
    SocketLibrary() = default;
    ~SocketLibrary() {
        if (started) enet_deinitialize();
    }
    SocketLibrary(const SocketLibrary&) = delete;
    SocketLibrary& operator=(const SocketLibrary&) = delete;

    bool started = enet_initialize() == 0;
};

class SystemSocket final : public Socket {
public:
    SystemSocket() = default;
    ~SystemSocket() override {
        if (socket_ != ENET_SOCKET_NULL) enet_socket_destroy(socket_);
    }
    SystemSocket(const SystemSocket&) = delete;
    SystemSocket& operator=(const SystemSocket&) = delete;

    bool bind(Endpoint local) {
        const ENetAddress address = to_enet(local);
        if (socket_ == ENET_SOCKET_NULL || enet_socket_bind(socket_, &address) != 0) return false;
        enet_socket_set_option(socket_, ENET_SOCKOPT_RCVBUF, socket_buffer_size);
        enet_socket_set_option(socket_, ENET_SOCKOPT_SNDBUF, socket_buffer_size);
#ifdef __linux__
        const int on = 1;
        if (local.address == 0) setsockopt(socket_, IPPROTO_IP, IP_PKTINFO, &on, sizeof on);
        setsockopt(socket_, SOL_SOCKET, SO_TIMESTAMP, &on, sizeof on);
#endif
        return enet_socket_set_option(socket_, ENET_SOCKOPT_NONBLOCK, 1) == 0;
    }

    void send(Endpoint to, ByteSpan bytes, Address from) override;
    std::optional<Datagram> receive() override;

    void wait(Time time) override {
        enet_uint32 condition = ENET_SOCKET_WAIT_RECEIVE | ENET_SOCKET_WAIT_INTERRUPT;
        const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(time).count();
        enet_socket_wait(socket_, &condition,
                         static_cast<enet_uint32>(std::clamp<std::int64_t>(milliseconds, 0, INT32_MAX)));
    }

    [[nodiscard]] Endpoint local() const override {
        ENetAddress address{};
        enet_socket_get_address(socket_, &address);
        return from_enet(address);
    }

    [[nodiscard]] Address address_towards(Endpoint remote) const override {
        if (const Address bound = local().address; bound != 0) return bound;
        const SystemSocket trial;
        const ENetAddress address = to_enet(remote);
        return enet_socket_connect(trial.socket_, &address) == 0 ? trial.local().address : 0;
    }

private:
    [[nodiscard]] ByteSpan received(std::size_t size) const {
        return {buffer_.data(), size > max_udp_payload ? 0 : size};
    }

    SocketLibrary library_;
    ENetSocket socket_ = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    std::array<std::uint8_t, max_udp_payload + 1> buffer_{};
};

#ifdef __linux__

// ENet's calls carry neither the local address nor the time of arrival.

/// The arguments of `sendmsg` and `recvmsg`.
struct SystemMessage {
    SystemMessage(const std::uint8_t* bytes, std::size_t size) : data{const_cast<std::uint8_t*>(bytes), size} {
        header.msg_name = &remote;
        header.msg_namelen = sizeof remote;
        header.msg_iov = &data;
        header.msg_iovlen = 1;
        header.msg_control = notes.data();
    }

    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(in_pktinfo)) + CMSG_SPACE(sizeof(timeval))> notes{};
    sockaddr_in remote{};
    iovec data;
    msghdr header{};
};

void SystemSocket::send(Endpoint to, ByteSpan bytes, Address from) {
    SystemMessage message(bytes.data(), bytes.size());
    message.remote.sin_family = AF_INET;
    message.remote.sin_port = htons(to.port);
    message.remote.sin_addr.s_addr = htonl(to.address);
    if (from != 0) {
        in_pktinfo source{};
        source.ipi_spec_dst.s_addr = htonl(from);
        cmsghdr note{};
        note.cmsg_len = CMSG_LEN(sizeof source);
        note.cmsg_level = IPPROTO_IP;
        note.cmsg_type = IP_PKTINFO;
        std::memcpy(message.notes.data(), &note, sizeof note);
        std::memcpy(message.notes.data() + CMSG_LEN(0), &source, sizeof source);
        message.header.msg_controllen = CMSG_SPACE(sizeof source);
    }
    // The machine may have lost that address since.
    if (sendmsg(socket_, &message.header, MSG_NOSIGNAL) < 0 && from != 0) send(to, bytes, 0);
}

std::optional<Datagram> SystemSocket::receive() {
    SystemMessage message(buffer_.data(), buffer_.size());
    message.header.msg_controllen = message.notes.size();
    const ssize_t size = recvmsg(socket_, &message.header, 0);
    if (size < 0) return std::nullopt;
    Datagram datagram{{ntohl(message.remote.sin_addr.s_addr), ntohs(message.remote.sin_port)},
                      0,
                      received(static_cast<std::size_t>(size))};
    for (cmsghdr* note = CMSG_FIRSTHDR(&message.header); note != nullptr; note = CMSG_NXTHDR(&message.header, note)) {
        if (note->cmsg_level == IPPROTO_IP && note->cmsg_type == IP_PKTINFO) {
            in_pktinfo target{};
            std::memcpy(&target, CMSG_DATA(note), sizeof target);
            datagram.to = ntohl(target.ipi_spec_dst.s_addr);
        } else if (note->cmsg_level == SOL_SOCKET && note->cmsg_type == SCM_TIMESTAMP) {
            // The stamp is by the wall clock. If that was set meanwhile, one measurement is off, and no timer.
            timeval stamp{};
            std::memcpy(&stamp, CMSG_DATA(note), sizeof stamp);
            const Time age = std::chrono::duration_cast<Time>(std::chrono::system_clock::now().time_since_epoch()) -
                             std::chrono::seconds(stamp.tv_sec) - Time(stamp.tv_usec);
            if (age >= Time{}) datagram.waited = age;
        }
    }
    return datagram;
}

#else

void SystemSocket::send(Endpoint to, ByteSpan bytes, Address /*from*/) {
    const ENetAddress address = to_enet(to);
    ENetBuffer data{};
    data.data = const_cast<std::uint8_t*>(bytes.data());
    data.dataLength = bytes.size();
    enet_socket_send(socket_, &address, &data, 1);
}

std::optional<Datagram> SystemSocket::receive() {
    // ENet gives 0 both for an empty socket and for Windows' news of a closed port, and an error for a long datagram.
    // Neither may hold up what lies behind it.
    for (int tries = 0; tries < 64; ++tries) {
        ENetAddress address{};
        ENetBuffer data{};
        data.data = buffer_.data();
        data.dataLength = buffer_.size();
        const int size = enet_socket_receive(socket_, &address, &data, 1);
        if (size > 0) return Datagram{from_enet(address), 0, received(static_cast<std::size_t>(size))};
        enet_uint32 condition = ENET_SOCKET_WAIT_RECEIVE;
        if (enet_socket_wait(socket_, &condition, 0) != 0 || condition == ENET_SOCKET_WAIT_NONE) break;
    }
    return std::nullopt;
}

#endif

std::string address_text(Address address) {
    std::string text = std::to_string(address >> 24U);
    for (const unsigned shift : {16U, 8U, 0U}) text.append(".").append(std::to_string(address >> shift & 0xFFU));
    return text;
}

class SystemNetwork final : public Network {
public:
    [[nodiscard]] Time now() const override {
        return std::chrono::duration_cast<Time>(std::chrono::steady_clock::now().time_since_epoch());
    }

    Result<Address> resolve(const std::string& name) override {
        const SocketLibrary library;
        ENetAddress address{};
        if (enet_address_set_host(&address, name.c_str()) != 0)
            return Error{"there is no IPv4 address for " + name, ErrorCode::network};
        return from_enet(address).address;
    }

    Result<std::unique_ptr<Socket>> open(Endpoint local) override {
        auto socket = std::make_unique<SystemSocket>();
        if (socket->bind(local)) return std::unique_ptr<Socket>(std::move(socket));
        return Error{"cannot listen on " + local.text() +
                         ": the port is in use or not allowed, or the address is not this machine's",
                     ErrorCode::network};
    }
};

}  // namespace

std::string Endpoint::text() const { return address_text(address) + ":" + std::to_string(port); }

void write_endpoint(ByteWriter& out, Endpoint endpoint) {
    out.raw(endpoint.address);
    out.raw(endpoint.port);
}

Endpoint read_endpoint(ByteReader& in) { return {in.raw<Address>(), in.raw<std::uint16_t>()}; }

Network& system_network() {
    static SystemNetwork network;
    return network;
}

}  // namespace lockstow::net
