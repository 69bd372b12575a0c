#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Lockstow
{
    /// <summary>An open recording. Playbacks keep theirs, so it may be disposed of at any time.</summary>
    public sealed unsafe class Replay : NativeObject
    {
        private readonly LockstowReplayInfo _info;

        private Replay(Status status, IntPtr* handle)
        {
            Own(status, handle);
            fixed (LockstowReplayInfo* info = &_info) Native.Check(Native.lockstow_replay_info(Handle, info));
            (GameId, Build) = (Native.Text(_info.game_id), Native.Text(_info.build));
        }

        public string GameId { get; }
        public string Build { get; }
        public int RulesVersion => (int)_info.rules_version;
        public double FramesPerSecond => (double)_info.rate_frames / _info.rate_seconds;
        public int Players => (int)_info.players;
        public ulong Seed => _info.seed;
        public uint FirstFrame => _info.first_frame;

        /// <summary>One past the last.</summary>
        public uint EndFrame => _info.end_frame;

        /// <summary>Its recorder finished it.</summary>
        public bool IsComplete => _info.complete != 0;

        public bool HasChanges => _info.has_changes != 0;
        public ulong LastHash => _info.last_hash;
        public MatchResult? Result => MatchResult.Of(_info.result);

        /// <summary>A recording that was cut short opens up to its last whole second.</summary>
        public static Replay Open(string path)
        {
            IntPtr handle;
            fixed (byte* text = Native.Utf8(path)) return new(Native.lockstow_replay_open(text, &handle), &handle);
        }

        /// <summary>The same for one in memory. The bytes are copied.</summary>
        public static Replay FromBytes(ReadOnlySpan<byte> recording)
        {
            IntPtr handle;
            fixed (byte* bytes = &MemoryMarshal.GetReference(recording))
            {
                return new(Native.lockstow_replay_from_bytes(bytes, (nuint)recording.Length, &handle), &handle);
            }
        }

        /// <summary>
        /// Simulates a recording again, and gives its number of frames. It throws unless every hash agrees.
        /// </summary>
        public static ulong Verify<TGame>(string path) where TGame : Game, new() => Verify(path, GameType.New<TGame>);

        /// <summary>The same for a class whose constructor takes arguments.</summary>
        public static ulong Verify(string path, Func<Game> make)
        {
            using var type = new GameType(make(), make);
            ulong frames;
            Status status;
            fixed (byte* text = Native.Utf8(path)) status = Native.lockstow_verify(type.Pointer, text, &frames);
            type.Rethrow();
            if (status != Status.Ok && type.Refusal != null) ExceptionDispatchInfo.Throw(type.Refusal);
            Native.Check(status);
            return frames;
        }

        public (uint Frame, string Text)[] GetMarks() =>
            Array.ConvertAll(Native.Fetch<LockstowMark>(Handle, Native.lockstow_replay_marks),
                mark => (mark.frame, Native.Text(mark.text)));

        /// <summary>The game's own facts about the recording.</summary>
        public Dictionary<string, string> GetMetadata()
        {
            var metadata = new Dictionary<string, string>();
            foreach (LockstowMetadata entry in Native.Fetch<LockstowMetadata>(Handle, Native.lockstow_replay_metadata))
            {
                metadata[Native.Text(entry.key)] = Native.Text(entry.value);
            }
            return metadata;
        }

        /// <summary>
        /// A frame's hash and inputs, with null for an empty seat. It needs no game, and is quickest in order.
        /// </summary>
        public (ulong Hash, byte[]?[] Inputs) ReadFrame(uint frame)
        {
            LockstowRecordedFrame recorded = default;
            Native.Check(Native.lockstow_replay_frame(Handle, frame, &recorded));
            var inputs = new byte[]?[recorded.players];
            LockstowInput* seat = &recorded.inputs0;
            for (int at = 0; at < inputs.Length; ++at, ++seat)
            {
                inputs[at] = seat->present != 0 ? Native.Copy(seat->data, seat->size) : null;
            }
            return (recorded.hash, inputs);
        }

        /// <summary>Makes a game in the recording's starting state, to play it in.</summary>
        public Playback<TGame> Play<TGame>() where TGame : Game, new() => Play(GameType.New<TGame>);

        /// <summary>The same for a class whose constructor takes arguments.</summary>
        public Playback<TGame> Play<TGame>(Func<TGame> make) where TGame : Game => new(this, make());

        private protected override Status Free(IntPtr handle) => Native.lockstow_replay_free(handle);
    }

    /// <summary>A game that plays a replay, as for a viewer or a kill camera.</summary>
    public sealed unsafe class Playback<TGame> : NativeObject where TGame : Game
    {
        internal Playback(Replay replay, TGame game)
        {
            Game = game;
            using var type = new GameType(game, null);
            IntPtr handle, played;
            Own(Native.lockstow_playback_new(replay.Handle, type.Pointer, &handle), &handle);
            Native.Check(Native.lockstow_playback_game(handle, &played));
            game.Borrow(played);
        }

        /// <summary>
        /// To look at and to draw. Only the playback changes it, and it is disposed of with the playback.
        /// </summary>
        public TGame Game { get; }

        /// <summary>
        /// Runs the next frame, or gives false at the end. If the frame gives another hash than the recorded one, this
        /// throws with <see cref="Status.Mismatch"/>; the frame has then been run, and you may go on.
        /// </summary>
        public bool Step()
        {
            Status status = Native.lockstow_playback_step(Handle, null);
            if (status != Status.NotFound) Native.Check(status);
            return status == Status.Ok;
        }

        /// <summary>Goes forward or back to the state just before that frame runs.</summary>
        public void Seek(uint frame) => Native.Check(Native.lockstow_playback_seek(Handle, frame));

        private protected override Status Free(IntPtr handle) => Native.lockstow_playback_free(handle);

        private protected override void Release() => Game.Forget();
    }
}
