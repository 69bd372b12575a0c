#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;

namespace Lockstow
{
    /// <summary>
    /// One peer of a match, in lockstep or with rollback. It runs the game, and owns no thread. Disposing of it leaves
    /// the match.
    /// </summary>
    public sealed unsafe partial class Session : NativeObject
    {
        private static readonly LockstowSessionSettings.OnConfirmed ConfirmedCallback = OnConfirmed;

        private readonly FrameConfirmed? _onConfirmed;
        private LastHold _lastHold;

        /// <summary>
        /// Hosts or joins, as the transport says. The game has run no frame, and from here only this changes it.
        /// </summary>
        public Session(Game game, Transport transport, SessionSettings? settings = null)
            : this(game, transport, null, settings)
        {
        }

        internal Session(Game game, NativeObject carrier, LobbyMatch? match, SessionSettings? settings)
        {
            settings ??= new SessionSettings();
            (Game, _onConfirmed) = (game, settings.OnConfirmed);
            (IntPtr played, IntPtr over) = (game.Handle, (match ?? carrier).Handle);
            using var pins = new Pins();
            LockstowSessionSettings raw = settings.ToNative(pins);
            raw.context = Context;
            if (_onConfirmed != null) raw.on_confirmed = Marshal.GetFunctionPointerForDelegate(ConfirmedCallback);
            IntPtr handle;
            Status status = match != null
                ? Native.lockstow_match_play(over, played, &raw, &handle)
                : Native.lockstow_session_new(played, over, &raw, &handle);
            Own(status, &handle, game, carrier);
        }

        public Game Game { get; }

        /// <summary>The handle, for a call after which the session's figures must be fetched again.</summary>
        private IntPtr Changing
        {
            get
            {
                _hasInfo = _hasCounts = false;
                return Handle;
            }
        }

        /// <summary>
        /// Takes in packets, rolls back if it must, runs the frames that are due, and sends. Call it every frame.
        /// </summary>
        public void Update() => Update(Clock.Now);

        /// <summary>
        /// The same by a steady clock of your own, such as <see cref="SimNetwork.Now"/>. Keep to one clock.
        /// </summary>
        public void Update(TimeSpan now)
        {
            _notices = null;
            _hasEvents = false;
            fixed (LockstowUpdateCounts* counts = &_counts)
            {
                Native.Check(Native.lockstow_session_update_and_count(Changing, Native.Microseconds(now), counts));
                SetPlayers(counts->players, counts->local_players);
            }
            _hasCounts = true;
        }

        /// <summary>Held buttons: the input for every frame from now on. This machine's players count from 0.</summary>
        public void Hold<TInput>(TInput input, int local = 0) where TInput : unmanaged
        {
            Layout<TInput>.Prepare(&input, Game.AllowsFloats);
            Hold(local, (byte*)&input, sizeof(TInput));
        }

        /// <inheritdoc cref="Hold{TInput}"/>
        public void HoldBytes(ReadOnlySpan<byte> input, int local = 0)
        {
            fixed (byte* bytes = &MemoryMarshal.GetReference(input)) Hold(local, bytes, input.Length);
        }

        /// <summary>
        /// Held buttons: the bits that have gone down. Each reaches a frame even if it is released before that.
        /// </summary>
        public void Press<TInput>(TInput input, int local = 0) where TInput : unmanaged
        {
            Layout<TInput>.Prepare(&input, Game.AllowsFloats);
            // The next hold says whether these buttons are still down, even if it is the same as the last.
            _lastHold.Forget();
            Native.Check(Native.lockstow_session_press(Handle, Native.Unsigned(local), &input, (nuint)sizeof(TInput)));
        }

        /// <summary>Lists: adds a command of your own, and gives the frame that will apply it on every peer.</summary>
        public uint SubmitInput<TCommand>(TCommand command, int local = 0) where TCommand : unmanaged
        {
            Layout<TCommand>.Prepare(&command, Game.AllowsFloats);
            return SubmitBytes(new ReadOnlySpan<byte>(&command, sizeof(TCommand)), local);
        }

        /// <inheritdoc cref="SubmitInput"/>
        public uint SubmitBytes(ReadOnlySpan<byte> command, int local = 0)
        {
            uint frame;
            fixed (byte* bytes = &MemoryMarshal.GetReference(command))
            {
                Native.Check(Native.lockstow_session_submit(Handle, Native.Unsigned(local), bytes,
                    (nuint)command.Length, &frame));
            }
            return frame;
        }

        /// <summary>
        /// The commands that could still be lost. To survive a crash, store them between a submit and the next update.
        /// </summary>
        public byte[] SentCommands() =>
            Native.Fetch<byte>(Handle,
                (session, bytes, room, size) => Native.lockstow_session_sent_commands(session, bytes, room, size));

        /// <summary>
        /// Records confirmed frames until the session leaves. A file that is there already is renamed. If a write
        /// fails, a notice says so, and play goes on. The metadata is your own, such as the map.
        /// </summary>
        public void Record(string path, RecordOptions options = RecordOptions.None,
            IReadOnlyDictionary<string, string>? metadata = null)
        {
            using var pins = new Pins();
            Native.Check(Native.lockstow_session_record_with(
                Handle, pins.Text(path), (uint)options, ToNative(metadata, pins), (nuint)(metadata?.Count ?? 0)));
        }

        /// <summary>The same into new memory.</summary>
        public void Record(MemoryRecording memory, RecordOptions options = RecordOptions.None,
            IReadOnlyDictionary<string, string>? metadata = null)
        {
            using var pins = new Pins();
            Native.Check(Native.lockstow_session_record_to_buffer(
                Handle, memory.Handle, (uint)options, ToNative(metadata, pins), (nuint)(metadata?.Count ?? 0)));
        }

        /// <summary>Puts a mark in the recording, on the frame that ran last.</summary>
        public void Mark(string text)
        {
            fixed (byte* bytes = Native.Utf8(text)) Native.Check(Native.lockstow_session_mark(Handle, bytes));
        }

        /// <summary>
        /// Writes every confirmed frame now, as before an app is suspended, or throws why recording stopped.
        /// </summary>
        public void FlushRecording() => Native.Check(Native.lockstow_session_flush_recording(Handle));

        /// <summary>
        /// Changes how many frames pass before this machine's input takes effect. Null follows the latency.
        /// </summary>
        public void SetDelay(int? frames) =>
            Native.Check(Native.lockstow_session_set_delay(Changing, SessionSettings.Optional(frames)));

        /// <summary>
        /// With rollback and no fixed delay: takes the delay that the last seconds call for. Call it between rounds.
        /// </summary>
        public void MeasureDelayAgain() => Native.Check(Native.lockstow_session_measure_delay_again(Changing));

        /// <summary>Pauses or resumes the match for everyone, if the host's settings allow it.</summary>
        public void SetPaused(bool paused) =>
            Native.Check(Native.lockstow_session_set_paused(Changing, Native.Flag(paused)));

        /// <summary>Changes the pace of the match for everyone, likewise. 100 is normal.</summary>
        public void SetSpeed(int percent) =>
            Native.Check(Native.lockstow_session_set_speed(Changing, Native.Unsigned(percent)));

        /// <summary>On the host: sends a peer away, and frees its seats.</summary>
        public void Drop(ulong peer) => Native.Check(Native.lockstow_session_drop(Changing, peer));

        /// <summary>The same, and the peer is refused for the rest of the match.</summary>
        public void Bar(ulong peer) => Native.Check(Native.lockstow_session_bar(Changing, peer));

        /// <summary>
        /// With <see cref="SessionSettings.RosterFromServer"/>, tell every peer who may play or host.
        /// </summary>
        public void SetRoster(params ulong[] peers)
        {
            fixed (ulong* first = peers)
            {
                Native.Check(Native.lockstow_session_set_roster(Changing, first, (nuint)peers.Length));
            }
        }

        /// <summary>When cut off: asks to come back.</summary>
        public void Rejoin() => Native.Check(Native.lockstow_session_rejoin(Changing));

        /// <summary>When cut off: plays on with those who were cut off too.</summary>
        public void Fork() => Native.Check(Native.lockstow_session_fork(Changing));

        /// <summary>
        /// Says goodbye and finishes the recording. Unlike disposing, it throws if the recording failed.
        /// </summary>
        public void Leave() => Native.Check(Native.lockstow_session_leave(Changing));

        private protected override Status Free(IntPtr handle)
        {
            Native.lockstow_session_leave(handle);
            return Native.lockstow_session_free(handle);
        }

        private void Hold(int local, byte* input, int size)
        {
            // In a callback, or once disposed of, there are no counts, and the call must fail.
            if (_hasCounts && _lastHold.Is(local, input, size)) return;
            Native.Check(Native.lockstow_session_hold(Handle, Native.Unsigned(local), input, (nuint)size));
            _lastHold.Set(local, input, size);
        }

        private static LockstowMetadata* ToNative(IReadOnlyDictionary<string, string>? metadata, Pins pins) =>
            pins.Copy(metadata
                ?.Select(entry => new LockstowMetadata { key = pins.Text(entry.Key), value = pins.Text(entry.Value) })
                .ToArray());

        [MonoPInvokeCallback(typeof(LockstowSessionSettings.OnConfirmed))]
        private static void OnConfirmed(void* context, uint frame, LockstowInput* inputs, nuint players, ulong hash)
        {
            using Callbacks.Scope scope = Callbacks.Enter();
            try
            {
                ((Session)Contexts.Owner(context))._onConfirmed!(frame, new Inputs(inputs, (int)players), hash);
            }
            catch (Exception thrown)
            {
                Callbacks.Keep(thrown);
            }
        }
    }
}
