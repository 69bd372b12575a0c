#nullable enable
using System;
using System.Linq;
using System.Runtime.InteropServices;

namespace Lockstow
{
    /// <summary>
    /// Who is connected, their messages and their seats, and any number of matches on the same connections. Disposing
    /// of it leaves it, and any match.
    /// </summary>
    public sealed unsafe class Lobby : NativeObject
    {
        private static readonly Native.ListCall<LockstowLobbyNotice> FetchNotices = Native.lockstow_lobby_notices;

        private Lobby(Transport transport, Type game, Setup? setup, LobbySettings settings)
        {
            using var pins = new Pins();
            var raw = new LockstowLobbySettings
            {
                name = pins.Text(settings.Name),
                local_players = Native.Unsigned(settings.LocalPlayers),
                drop_after_milliseconds = Native.Milliseconds(settings.DropAfter),
                max_peers = Native.Unsigned(settings.MaxPeers),
            };
            LockstowSetup* given = setup != null ? setup.ToNative(pins) : null;
            IntPtr handle;
            Own(Native.lockstow_lobby_new(transport.Handle, KindOf(game, pins), given, &raw, &handle), &handle,
                transport);
        }

        public LobbyState State => Info.state;

        /// <summary>Joining or open.</summary>
        public bool IsActive => Info.active != 0;

        /// <summary>This is the host, every seat is taken, and all who have one are ready.</summary>
        public bool CanStart => Info.can_start != 0;

        /// <summary>Why it was refused or cut off.</summary>
        public string Reason => Native.Text(Info.reason);

        public ulong Self => Info.self;

        /// <summary>Arrivals, departures and messages from the latest update. They are yours to keep.</summary>
        public ArraySegment<LobbyNotice> Notices
        {
            get
            {
                LockstowLobbyNotice[] raw = Native.Fetch(Handle, FetchNotices);
                return raw.Length == 0
                    ? Array.Empty<LobbyNotice>() : Array.ConvertAll(raw, one => new LobbyNotice(one));
            }
        }

        private LockstowLobbyInfo Info
        {
            get
            {
                LockstowLobbyInfo info = default;
                Native.Check(Native.lockstow_lobby_info(Handle, &info));
                return info;
            }
        }

        /// <summary>
        /// Hosts or joins, as the transport says. The host gives the setup; a guest's counts only for its content.
        /// </summary>
        public static Lobby Open<TGame>(Transport transport, Setup? setup = null, LobbySettings? settings = null)
            where TGame : Game =>
            new(transport, typeof(TGame), setup, settings ?? new LobbySettings());

        /// <summary>Takes in all packets, and sends. Call it every frame, just before a session's update.</summary>
        public void Update() => Update(Clock.Now);

        /// <summary>The same by a steady clock of your own.</summary>
        public void Update(TimeSpan now) =>
            Native.Check(Native.lockstow_lobby_update(Handle, Native.Microseconds(now)));

        /// <summary>
        /// A new list of everyone, in order of arrival, so the host is first. Nobody unless the lobby is open.
        /// </summary>
        public LobbyPeer[] GetPeers() =>
            Array.ConvertAll(
                Native.Fetch<LockstowLobbyPeer>(Handle, Native.lockstow_lobby_peers), raw => new LobbyPeer(raw));

        /// <summary>
        /// A copy of the host's setup for the next match. Its content lasts until the lobby is next updated or changed.
        /// </summary>
        public Setup GetSetup()
        {
            LockstowSetup setup = default;
            Native.Check(Native.lockstow_lobby_setup(Handle, &setup));
            return new Setup(&setup);
        }

        /// <summary>Sends up to 1,024 bytes to one peer, or with 0 to everyone, this peer included.</summary>
        public void Send(ReadOnlySpan<byte> message, ulong peer = 0)
        {
            fixed (byte* bytes = &MemoryMarshal.GetReference(message))
            {
                Native.Check(Native.lockstow_lobby_send(Handle, peer, bytes, (nuint)message.Length));
            }
        }

        /// <summary>Asks for these seats in place of its own. With none it spectates.</summary>
        public void ChooseSeats(params int[] seats) =>
            Native.Check(Native.lockstow_lobby_choose_seats(Handle,
                seats.Aggregate(0U, (bits, seat) => bits | Seats.Bit(seat))));

        /// <summary>
        /// Shows up to 128 bytes of your own, such as a character, to all who are there or come later.
        /// </summary>
        public void SetChoice(params byte[] choice)
        {
            fixed (byte* bytes = choice)
            {
                Native.Check(Native.lockstow_lobby_set_choice(Handle, bytes, (nuint)choice.Length));
            }
        }

        /// <summary>
        /// Agrees to play the setup as it is now. A change of setup or the start of a match takes that back.
        /// </summary>
        public void SetReady(bool ready = true) =>
            Native.Check(Native.lockstow_lobby_set_ready(Handle, Native.Flag(ready)));

        /// <summary>When cut off: asks to come back.</summary>
        public void Rejoin() => Native.Check(Native.lockstow_lobby_rejoin(Handle));

        /// <summary>
        /// On the host: changes the next match. Nobody is then ready, unless only the seed has changed.
        /// </summary>
        public void SetSetup(Setup setup)
        {
            using var pins = new Pins();
            Native.Check(Native.lockstow_lobby_set_setup(Handle, setup.ToNative(pins)));
        }

        /// <summary>
        /// On the host: starts a match. Any settings replace the setup's for it, so they can hold the players' choices.
        /// </summary>
        public void Start(byte[]? settings = null)
        {
            using var pins = new Pins();
            Native.Check(Native.lockstow_lobby_start(Handle, pins.Copy(settings), (nuint)(settings?.Length ?? 0)));
        }

        /// <summary>On the host: sends a guest away, from any match too, and does not let it back.</summary>
        public void Drop(ulong peer) => Native.Check(Native.lockstow_lobby_drop(Handle, peer));

        /// <summary>
        /// Gives each match once, when it has started or this peer arrives during it. Ask after each update.
        /// </summary>
        public LobbyMatch? TakeMatch()
        {
            IntPtr match;
            Native.Check(Native.lockstow_lobby_take_match(Handle, &match));
            return match != IntPtr.Zero ? new LobbyMatch(this, match) : null;
        }

        /// <summary>Here the native library only tells a game of your own from the rules alone.</summary>
        internal static LockstowGameType* KindOf(Type game, Pins pins) =>
            game == typeof(RulesGame) ? null : pins.One(default(LockstowGameType));

        private protected override Status Free(IntPtr handle)
        {
            Native.lockstow_lobby_leave(handle);
            return Native.lockstow_lobby_free(handle);
        }
    }
}
