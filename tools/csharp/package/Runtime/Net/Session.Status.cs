#nullable enable
using System;

namespace Lockstow
{
    // Where a session stands. An update tells the seats and whether there is news; one more call fetches all the figures.
    public sealed unsafe partial class Session
    {
        private static readonly Native.ListCall<LockstowNotice> FetchNotices = Native.lockstow_session_notices;
        private static readonly Native.ListCall<LockstowSessionEvent> FetchEvents = Native.lockstow_session_events;
        private static readonly Native.ListCall<LockstowLink> FetchLinks = Native.lockstow_session_links;

        private readonly ListView<int> _players = new();
        private readonly ListView<Notice> _noNotices = new();
        private readonly ListView<SessionEvent> _noEvents = new(), _events = new(new SessionEvent[16]);
        private readonly ByteStore _eventBytes = new();
        private LockstowSessionInfo _info;
        private bool _hasInfo;
        private LockstowUpdateCounts _counts;
        private bool _hasCounts;
        private ListView<Notice>? _notices;
        private LockstowSessionEvent[] _rawEvents = new LockstowSessionEvent[16];
        private bool _hasEvents;
        private LockstowLink[] _rawLinks = Array.Empty<LockstowLink>();
        private Link[] _links = Array.Empty<Link>();

        public SessionState State => Info.state;

        /// <summary>Joining, playing or watching. Keep updating for as long as it is.</summary>
        public bool IsActive => Info.active != 0;

        public bool IsPaused => Info.paused != 0;
        public bool IsForked => Info.forked != 0;

        /// <summary>Why it was refused or cut off.</summary>
        public string Reason
        {
            get
            {
                _hasInfo = false;
                return Native.Text(Info.reason);
            }
        }

        /// <summary>The next frame to run.</summary>
        public uint Frame => Info.frame;

        /// <summary>Frames before this one are final.</summary>
        public uint ConfirmedFrame => Info.confirmed_frame;

        public ulong ConfirmedHash => Info.confirmed_hash;
        public ulong Self => Info.self;
        public ulong Host => Info.host;

        /// <summary>The seats of this machine's players. The list lasts until the next update.</summary>
        public ListView<int> Players
        {
            get
            {
                if (!_hasCounts) _ = Info;
                return _players;
            }
        }

        /// <summary>Null until the match has finished, and then the same on every peer.</summary>
        public MatchResult? Result => MatchResult.Of(Info.result);

        public int DelayFrames => (int)Info.delay_frames;
        public ulong StalledFrames => Info.stalled_frames;
        public ulong Rollbacks => Info.rollbacks;
        public ulong RolledBackFrames => Info.rolled_back_frames;
        public ulong BytesSent => Info.bytes_sent;

        /// <summary>On the host.</summary>
        public int Spectators => (int)Info.spectators;

        /// <summary>From 0 to 1: how far to draw from the state before the last frame to the present one.</summary>
        public Fixed FrameFraction => Fixed.FromRaw(Info.frame_fraction);

        /// <summary>From the latest update, for a loop that sleeps.</summary>
        public TimeSpan UntilNextFrame => Native.Time(Info.until_next_frame_microseconds);

        /// <summary>
        /// With <see cref="SessionSettings.OneFramePerUpdate"/>: how much longer than a frame to take.
        /// </summary>
        public TimeSpan Slowdown => Native.Time(Info.slowdown_microseconds);

        /// <summary>
        /// For a progress bar, while the match's state is on its way here. Both are 0 when it is not.
        /// </summary>
        public (ulong Received, ulong Total) Download
        {
            get
            {
                ulong received, total;
                Native.Check(Native.lockstow_session_download(Handle, &received, &total));
                return (received, total);
            }
        }

        /// <summary>The bytes of long messages that have yet to reach other peers.</summary>
        public ulong BytesToUpload
        {
            get
            {
                ulong bytes;
                Native.Check(Native.lockstow_session_bytes_to_upload(Handle, &bytes));
                return bytes;
            }
        }

        /// <summary>Joins, drops and desyncs from the latest update. They are yours to keep.</summary>
        public ListView<Notice> Notices => _hasCounts && _counts.notices == 0 ? _noNotices : CopyNotices();

        /// <summary>
        /// The game's events from the latest update, for sound and effects. They last until the next one.
        /// </summary>
        public ListView<SessionEvent> Events => _hasCounts && _counts.events == 0 ? _noEvents : CopyEvents();

        /// <summary>The quality of the connection to each peer. The list lasts until this is next read.</summary>
        public ArraySegment<Link> Links
        {
            get
            {
                int count = Native.Fetch(Handle, FetchLinks, ref _rawLinks).Count;
                if (_links.Length < count) _links = new Link[count];
                for (int at = 0; at < count; ++at) _links[at] = new Link(_rawLinks[at]);
                return new(_links, 0, count);
            }
        }

        private ref LockstowSessionInfo Info
        {
            get
            {
                IntPtr handle = Handle;
                if (_hasInfo) return ref _info;
                fixed (LockstowSessionInfo* info = &_info)
                {
                    Native.Check(Native.lockstow_session_info(handle, info));
                    SetPlayers(info->players, info->local_players);
                }
                _hasInfo = true;
                return ref _info;
            }
        }

        private protected override void Release() => _hasCounts = false;

        private void SetPlayers(uint* seats, uint count)
        {
            int[] players = _players.Refill((int)count);
            for (int at = 0; at < count; ++at) players[at] = (int)seats[at];
        }

        private ListView<Notice> CopyNotices()
        {
            IntPtr handle = Handle;
            if (_notices != null) return _notices;
            LockstowNotice[] raw = Native.Fetch(handle, FetchNotices);
            return _notices = raw.Length == 0 ? _noNotices : new(Array.ConvertAll(raw, one => new Notice(one)));
        }

        private ListView<SessionEvent> CopyEvents()
        {
            IntPtr handle = Handle;
            if (_hasEvents) return _events;
            int count = Native.Fetch(handle, FetchEvents, ref _rawEvents).Count;
            SessionEvent[] events = _events.Refill(count);
            _eventBytes.Clear();
            for (int at = 0; at < count; ++at) events[at] = new SessionEvent(_rawEvents[at], _eventBytes);
            _hasEvents = true;
            return _events;
        }
    }

    /// <summary>Each event comes once as predicted, and then once as confirmed or cancelled.</summary>
    public readonly unsafe partial struct SessionEvent
    {
        internal SessionEvent(in LockstowSessionEvent raw, ByteStore bytes) =>
            (Frame, Status, Own, RawRules) =
                (raw.frame, raw.status, new OwnEvent(raw.type, bytes.Add(raw.data, raw.size)), raw.rules);

        public uint Frame { get; }
        public EventStatus Status { get; }

        /// <summary>Its type and bytes.</summary>
        public OwnEvent Own { get; }

        /// <summary>Whether the rules made it, and not your own <c>Step</c>.</summary>
        public bool IsFromRules => Own.Type == Native.LOCKSTOW_RULES_EVENT;

        internal LockstowEvent RawRules { get; }

        /// <inheritdoc cref="OwnEvent.Is"/>
        public bool Is<TEvent>(out TEvent happened) where TEvent : unmanaged => Own.Is(out happened);
    }

    /// <summary>The connection to one peer.</summary>
    public readonly struct Link
    {
        private readonly LockstowLink _raw;

        internal Link(LockstowLink raw) => _raw = raw;

        public ulong Peer => _raw.peer;
        public TimeSpan Ping => Native.Time(_raw.ping_microseconds);
        public TimeSpan Jitter => Native.Time(_raw.jitter_microseconds);
        public Fixed FramesAhead => Fixed.FromRaw(_raw.frames_ahead);
        public int LossPercent => (int)_raw.loss_percent;
        public bool IsRelayed => _raw.relayed != 0;
    }
}
