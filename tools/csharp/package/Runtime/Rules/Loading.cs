#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Lockstow
{
    public enum LoadFate
    {
        Moved,
        Dropped,
        Skipped,

        /// <summary>For anything but items.</summary>
        Cleared,
    }

    /// <summary>Something that the present content has no room for where it was.</summary>
    public sealed class LoadNote
    {
        private readonly string _text;

        internal unsafe LoadNote(LockstowLoadNote* note)
        {
            Fate = Enum.Parse<LoadFate>(Native.Text(note->fate), ignoreCase: true);
            (Actor, What, Count) = (new(note->actor), Native.Text(note->what), FromC.Count(note->count));
            (From, To, _text) = (Native.Text(note->from), Native.Text(note->to), Native.Text(note->text));
        }

        public LoadFate Fate { get; }

        /// <summary>Whose it was; none on the ground.</summary>
        public ActorId Actor { get; }

        /// <summary>The item's name, or words for what was cleared.</summary>
        public string What { get; }

        public int Count { get; }
        public string From { get; }
        public string To { get; }

        /// <summary>All of it, for a log.</summary>
        public override string ToString() => _text;
    }

    public sealed unsafe partial class World
    {
        private static readonly LockstowLoadOptions.Note NoteCallback = HearNote;

        private byte[] _saveRoom = Array.Empty<byte>();

        private delegate Status LoadCall(byte* data, nuint size, LockstowLoadOptions* options);

        /// <summary>What an actor has, for <see cref="LoadActor"/> or the <see cref="Lockstow.Load"/> command.</summary>
        public byte[] SaveActor(ActorId actor) => Native.Fetch(
            Handle,
            (game, bytes, room, size) => Native.lockstow_save_actor(game, actor.Value, bytes, room, size),
            ref _saveRoom).ToArray();

        /// <summary>
        /// Loads an actor's save as the game's own code, wherever a command may be applied, and says what other content
        /// made it move or leave out. With <c>strict</c>, a load that would have a note throws and changes nothing.
        /// </summary>
        public IReadOnlyList<LoadNote> LoadActor(ActorId actor, ReadOnlySpan<byte> save, bool strict = false) => LoadWith(
            save,
            new() { strict = Native.Flag(strict) },
            (data, size, options) => Native.lockstow_load_actor_with(Handle, actor.Value, data, size, options));

        /// <summary>The same for a snapshot of the whole game, between frames.</summary>
        /// <param name="snapshot">It may have been saved with other content.</param>
        /// <param name="strict">Throw, and change nothing, if there would be any note.</param>
        /// <param name="allowLoss">Pass over values of your own state that this build has no place for.</param>
        /// <param name="savedWith">For a snapshot of rules version 1; null is the game's own.</param>
        public IReadOnlyList<LoadNote> LoadSnapshot(
            ReadOnlySpan<byte> snapshot, bool strict = false, bool allowLoss = false, Content? savedWith = null)
        {
            var chosen = new LockstowLoadOptions
            {
                strict = Native.Flag(strict),
                allow_loss = Native.Flag(allowLoss),
                saved_with = savedWith?.Handle ?? IntPtr.Zero,
            };
            return LoadWith(snapshot, chosen, (data, size, options) => Native.lockstow_load_with(Handle, data, size, options));
        }

        [MonoPInvokeCallback(typeof(LockstowLoadOptions.Note))]
        private static void HearNote(void* context, LockstowLoadNote* note)
        {
            try
            {
                ((List<LoadNote>)Contexts.Owner(context)).Add(new LoadNote(note));
            }
            catch (Exception thrown)
            {
                Callbacks.Keep(thrown);
            }
        }

        private static List<LoadNote> LoadWith(ReadOnlySpan<byte> saved, LockstowLoadOptions options, LoadCall load)
        {
            var notes = new List<LoadNote>();
            void* context = Contexts.Add(notes);
            try
            {
                options.context = context;
                options.note = Marshal.GetFunctionPointerForDelegate(NoteCallback);
                fixed (byte* data = &MemoryMarshal.GetReference(saved))
                {
                    Native.Check(load(data, (nuint)saved.Length, &options));
                }
                return notes;
            }
            finally
            {
                Contexts.Remove(ref context);
            }
        }
    }
}
