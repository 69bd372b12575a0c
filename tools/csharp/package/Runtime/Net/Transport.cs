#nullable enable
using System;
using System.Diagnostics;

namespace Lockstow
{
    /// <summary>
    /// Carries the packets of one session or lobby. For your own, derive from <see cref="CustomTransport"/>.
    /// </summary>
    public abstract class Transport : NativeObject
    {
        private protected Transport()
        {
        }

        private protected sealed override Status Free(IntPtr handle) => Native.lockstow_transport_free(handle);
    }

    /// <summary>
    /// UDP, authenticated and encrypted. Disposing of it waits up to a second for the last messages to arrive.
    /// </summary>
    public sealed unsafe class UdpTransport : Transport
    {
        private UdpTransport(Status status, IntPtr* handle) => Own(status, handle);

        /// <summary>The local port.</summary>
        public int Port
        {
            get
            {
                uint port;
                Native.Check(Native.lockstow_udp_port(Handle, &port));
                return (int)port;
            }
        }

        /// <summary>How many of the present links are direct, and how many go through a meeting server.</summary>
        public (int Direct, int Relayed) Routes
        {
            get
            {
                uint direct, relayed;
                Native.Check(Native.lockstow_udp_routes(Handle, &direct, &relayed));
                return ((int)direct, (int)relayed);
            }
        }

        /// <summary>A new secret that admits to a match. The host makes one and shares it with the players.</summary>
        public static string RandomKey()
        {
            byte* key = stackalloc byte[33];
            Native.Check(Native.lockstow_random_key(key));
            return Native.Text(key);
        }

        /// <summary>A new identity for a peer. Keep it to reclaim a seat after a restart.</summary>
        public static string RandomToken()
        {
            byte* token = stackalloc byte[65];
            Native.Check(Native.lockstow_random_token(token));
            return Native.Text(token);
        }

        /// <summary>
        /// Hosts on a port, or with 0 on any that is free. The key is from <see cref="RandomKey"/>, or a passphrase.
        /// Only this machine can join, unless you bind "0.0.0.0" or another address.
        /// </summary>
        public static UdpTransport Listen(string key, int port = 0, string? bind = null, string? token = null) =>
            Open(null, port, key, bind, token);

        public static UdpTransport Connect(
            string host, int port, string key, string? bind = null, string? token = null) =>
            Open(host ?? throw new ArgumentNullException(nameof(host)), port, key, bind, token);

        /// <summary>
        /// The invitation to a new match on a meeting server, which is "HOST:PORT". It sends nothing. With private
        /// addresses every link stays on the server.
        /// </summary>
        public static string NewInvitation(string server, bool privateAddresses = false)
        {
            byte* invitation = stackalloc byte[(int)Native.LOCKSTOW_INVITATION_SIZE];
            fixed (byte* text = Native.Utf8(server))
            {
                Native.Check(Native.lockstow_new_invitation(text, Native.Flag(privateAddresses), invitation));
            }
            return Native.Text(invitation);
        }

        /// <summary>
        /// Opens the match on its server, which blocks for up to five seconds. Some servers need a secret.
        /// </summary>
        public static UdpTransport HostInvitation(
            string invitation, string? secret = null, string? bind = null, string? token = null) =>
            Meet(invitation, true, secret, bind, token);

        /// <summary>Joins by an invitation, as a guest pasted or typed it.</summary>
        public static UdpTransport JoinInvitation(string invitation, string? bind = null, string? token = null) =>
            Meet(invitation, false, null, bind, token);

        /// <summary>Blocks until a packet has come or the time is up.</summary>
        public void Wait(TimeSpan most) =>
            Native.Check(Native.lockstow_udp_wait(Handle, most > TimeSpan.Zero ? Native.Milliseconds(most) : 0));

        private static UdpTransport Open(string? host, int port, string key, string? bind, string? token)
        {
            using var pins = new Pins();
            var settings = new LockstowUdpSettings
            {
                host = pins.Text(host),
                port = Native.Unsigned(port),
                key = pins.Text(key),
                bind = pins.Text(bind),
                token = pins.Text(token),
            };
            IntPtr handle;
            return new(Native.lockstow_udp_open(&settings, &handle), &handle);
        }

        private static UdpTransport Meet(string invitation, bool hosts, string? secret, string? bind, string? token)
        {
            using var pins = new Pins();
            var settings = new LockstowMeetingSettings
            {
                invitation = pins.Text(invitation),
                hosts = Native.Flag(hosts),
                secret = pins.Text(secret),
                bind = pins.Text(bind),
                token = pins.Text(token),
            };
            IntPtr handle;
            return new(Native.lockstow_udp_meet(&settings, &handle), &handle);
        }
    }

    /// <summary>The steady clock of the updates that are given no time.</summary>
    internal static class Clock
    {
        private static readonly Stopwatch Running = Stopwatch.StartNew();

        public static TimeSpan Now => Running.Elapsed;
    }
}
