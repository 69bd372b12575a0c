#nullable enable
using System;
using System.Collections.Generic;

namespace Lockstow
{
    /// <summary>How a peer enters a lobby.</summary>
    public sealed class LobbySettings
    {
        /// <summary>What the others see, up to 32 bytes.</summary>
        public string Name { get; set; } = "";

        /// <summary>How many seats to take on arrival.</summary>
        public int LocalPlayers { get; set; } = 1;

        /// <summary>How long a peer may be silent; zero for the usual.</summary>
        public TimeSpan DropAfter { get; set; }

        /// <summary>The host's, itself included; 0 for the usual.</summary>
        public int MaxPeers { get; set; }
    }

    /// <summary>Someone in a lobby, as they were when you asked.</summary>
    public sealed unsafe class LobbyPeer
    {
        internal LobbyPeer(LockstowLobbyPeer raw)
        {
            (Id, Name, Seats, IsReady) = (raw.id, Native.Text(raw.name), Lockstow.Seats.In(raw.seats), raw.ready != 0);
            (Choice, Ping) = (Native.Copy(raw.choice, raw.choice_size), Native.Time(raw.ping_microseconds));
        }

        public ulong Id { get; }
        public string Name { get; }

        /// <summary>Those that it has in the next match.</summary>
        public IReadOnlyList<int> Seats { get; }

        public bool IsReady { get; }

        /// <summary>From its <see cref="Lobby.SetChoice"/>. It may be any bytes at all.</summary>
        public byte[] Choice { get; }

        /// <summary>To the host.</summary>
        public TimeSpan Ping { get; }
    }

    /// <summary>An arrival, a departure or a message.</summary>
    public sealed unsafe class LobbyNotice
    {
        internal LobbyNotice(LockstowLobbyNotice raw) =>
            (Kind, Peer, Name, Message) = (raw.kind, raw.peer, Native.Text(raw.name), Native.Copy(raw.data, raw.size));

        public LobbyNoticeKind Kind { get; }
        public ulong Peer { get; }
        public string Name { get; }

        /// <summary>It may be any bytes at all.</summary>
        public byte[] Message { get; }
    }

    /// <summary>
    /// A match that a lobby's host has started. This peer is in it until this and its session are disposed of.
    /// </summary>
    public sealed unsafe class LobbyMatch : NativeObject
    {
        private readonly Lobby _lobby;

        internal LobbyMatch(Lobby lobby, IntPtr handle)
        {
            Own(handle, _lobby = lobby);
            LockstowMatchInfo info = default;
            LockstowSetup setup = default;
            Native.Check(Native.lockstow_match_info(handle, &info));
            Native.Check(Native.lockstow_match_setup(handle, &setup));
            Setup = new Setup(&setup);
            Number = (int)info.number;
            SeatOwners = new Span<ulong>(info.seat_owners, Setup.Players).ToArray();
        }

        /// <summary>Counts the lobby's matches from 1.</summary>
        public int Number { get; }

        /// <summary>The peer in each seat, or 0.</summary>
        public IReadOnlyList<ulong> SeatOwners { get; }

        /// <summary>Make the game from this.</summary>
        public Setup Setup { get; }

        /// <summary>This peer's session, in the seats that it chose or else as a spectator. Call it once.</summary>
        public Session Play(Game game, SessionSettings? settings = null) => new(game, _lobby, this, settings);

        private protected override Status Free(IntPtr handle) => Native.lockstow_match_free(handle);
    }

    /// <summary>
    /// Asks a host for its setup, without a lobby. Dispose of it before making the session on its transport.
    /// </summary>
    public sealed unsafe class SetupQuery : NativeObject
    {
        private SetupQuery(Transport transport, Type game)
        {
            using var pins = new Pins();
            IntPtr handle;
            Own(Native.lockstow_query_new(transport.Handle, Lobby.KindOf(game, pins), &handle), &handle, transport);
        }

        public static SetupQuery Ask<TGame>(Transport transport) where TGame : Game => new(transport, typeof(TGame));

        /// <summary>
        /// Call it every frame or so, until it gives the setup, which has no content. Ten seconds of silence throw.
        /// </summary>
        public Setup? Poll() => Poll(Clock.Now);

        /// <summary>The same by a steady clock of your own.</summary>
        public Setup? Poll(TimeSpan now)
        {
            byte answered;
            LockstowSetup setup = default;
            Native.Check(Native.lockstow_query_poll(Handle, Native.Microseconds(now), &answered, &setup));
            return answered != 0 ? new Setup(&setup) : null;
        }

        private protected override Status Free(IntPtr handle) => Native.lockstow_query_free(handle);
    }
}
