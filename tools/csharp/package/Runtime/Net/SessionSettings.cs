#nullable enable
using System;

namespace Lockstow
{
    /// <summary>Hears of a frame once it is final. It cannot use the session.</summary>
    public delegate void FrameConfirmed(uint frame, Inputs inputs, ulong hash);

    /// <summary>
    /// How a session plays. Each starts at its default, and all are read once, when the session is made.
    /// </summary>
    public sealed unsafe class SessionSettings
    {
        private LockstowSessionSettings _raw;

        public SessionSettings()
        {
            fixed (LockstowSessionSettings* raw = &_raw) Native.Check(Native.lockstow_session_defaults(raw));
            ReportFolder = Native.Text(_raw.report_folder);
        }

        /// <summary>With none, a host is headless and anyone else is a spectator.</summary>
        public int LocalPlayers
        {
            get => (int)_raw.local_players;
            set => _raw.local_players = Native.Unsigned(value);
        }

        /// <summary>How far it may run ahead of the inputs that it has. 0 is lockstep.</summary>
        public int PredictionFrames
        {
            get => (int)_raw.prediction_frames;
            set => _raw.prediction_frames = Native.Unsigned(value);
        }

        /// <summary>How many frames pass before this machine's input takes effect. Null follows the latency.</summary>
        public int? DelayFrames
        {
            get => Optional(_raw.delay_frames);
            set => _raw.delay_frames = Optional(value);
        }

        /// <summary>How many frames of the delay are hidden by predicting them.</summary>
        public int RunaheadFrames
        {
            get => (int)_raw.runahead_frames;
            set => _raw.runahead_frames = Native.Unsigned(value);
        }

        /// <summary>How far the game may run past the last frame that all have vouched for. Peers must agree.</summary>
        public int HistoryFrames
        {
            get => (int)_raw.history_frames;
            set => _raw.history_frames = Native.Unsigned(value);
        }

        /// <summary>The first host's: how many must be there. Null waits for all.</summary>
        public int? PlayersToStart
        {
            get => Optional(_raw.players_to_start);
            set => _raw.players_to_start = Optional(value);
        }

        /// <summary>The first host's.</summary>
        public int MaxSpectators
        {
            get => (int)_raw.max_spectators;
            set => _raw.max_spectators = Native.Unsigned(value);
        }

        /// <summary>The first host's: everything goes through the host.</summary>
        public bool Relay
        {
            get => _raw.relay != 0;
            set => _raw.relay = Native.Flag(value);
        }

        /// <summary>The first host's: after a desync, play on from its state rather than stop.</summary>
        public bool Resynchronise
        {
            get => _raw.resynchronise != 0;
            set => _raw.resynchronise = Native.Flag(value);
        }

        /// <summary>
        /// The first host's: nobody votes or times out, and <see cref="Session.SetRoster"/> says who plays.
        /// </summary>
        public bool RosterFromServer
        {
            get => _raw.roster_from_server != 0;
            set => _raw.roster_from_server = Native.Flag(value);
        }

        /// <summary>The first host's.</summary>
        public int SpectatorDelaySeconds
        {
            get => (int)_raw.spectator_delay_seconds;
            set => _raw.spectator_delay_seconds = Native.Unsigned(value);
        }

        /// <summary>The first host's.</summary>
        public Allowed MayPause
        {
            get => (Allowed)_raw.may_pause;
            set => _raw.may_pause = (uint)value;
        }

        /// <summary>The first host's.</summary>
        public Allowed MayChangeSpeed
        {
            get => (Allowed)_raw.may_change_speed;
            set => _raw.may_change_speed = (uint)value;
        }

        /// <summary>The first host's: what each guest's pauses and low speeds may cost the match, in all.</summary>
        public int PauseSeconds
        {
            get => (int)_raw.pause_seconds;
            set => _raw.pause_seconds = Native.Unsigned(value);
        }

        /// <summary>The first host's: a guest that holds the match below this speed for too long is dropped.</summary>
        public int SlowPercent
        {
            get => (int)_raw.slow_percent;
            set => _raw.slow_percent = Native.Unsigned(value);
        }

        /// <summary>The first host's: how long that is.</summary>
        public int SlowSeconds
        {
            get => (int)_raw.slow_seconds;
            set => _raw.slow_seconds = Native.Unsigned(value);
        }

        /// <summary>The game keeps the time: see <see cref="Session.Slowdown"/>.</summary>
        public bool OneFramePerUpdate
        {
            get => _raw.one_frame_per_update != 0;
            set => _raw.one_frame_per_update = Native.Flag(value);
        }

        /// <summary>How long a peer may be silent.</summary>
        public TimeSpan DropAfter
        {
            get => TimeSpan.FromMilliseconds(_raw.drop_after_milliseconds);
            set => _raw.drop_after_milliseconds = Native.Milliseconds(value);
        }

        /// <summary>No frame from this one on is run.</summary>
        public uint? EndFrame { get; set; }

        /// <summary>Where desync reports are written. Null or empty writes none.</summary>
        public string? ReportFolder { get; set; }

        /// <summary>The first host's: for each seat, the peer that it is kept for, or 0.</summary>
        public ulong[]? SeatOwners { get; set; }

        /// <summary>After a restart, the last <see cref="Session.SentCommands"/>.</summary>
        public byte[]? SentCommands { get; set; }

        /// <summary>Called from an update for each frame once it is final, in order.</summary>
        public FrameConfirmed? OnConfirmed { get; set; }

        internal static uint Optional(int? value) => value is int given ? Native.Unsigned(given) : Native.LOCKSTOW_NONE;

        internal static int? Optional(uint value) => value != Native.LOCKSTOW_NONE ? (int)value : null;

        internal LockstowSessionSettings ToNative(Pins pins)
        {
            LockstowSessionSettings raw = _raw;
            raw.end_frame = EndFrame ?? Native.LOCKSTOW_NONE;
            raw.report_folder = pins.Text(ReportFolder);
            raw.seat_owners = pins.Copy(SeatOwners);
            raw.seat_owner_count = (nuint)(SeatOwners?.Length ?? 0);
            raw.sent_commands = pins.Copy(SentCommands);
            raw.sent_commands_size = (nuint)(SentCommands?.Length ?? 0);
            return raw;
        }
    }
}
