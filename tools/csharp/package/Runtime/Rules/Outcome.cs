#nullable enable
using System;

namespace Lockstow
{
    /// <summary>How a command ended.</summary>
    public readonly struct Outcome
    {
        private readonly LockstowOutcome _native;

        internal Outcome(LockstowOutcome native) => _native = native;

        /// <summary>True unless it was refused.</summary>
        public bool Succeeded => Refusal == Refusal.None;

        public Refusal Refusal => (Refusal)_native.refusal;

        /// <summary>A drawn weapon is in the way, and the stack will come out after it.</summary>
        public bool IsWaiting => _native.waiting != 0;

        /// <summary>How many were left behind by a partial command or a top-up.</summary>
        public int Remainder => FromC.Count(_native.remainder);

        /// <summary>Made by <see cref="Spawn"/>.</summary>
        public ActorId Actor => new(_native.actor);

        /// <summary>Made by <see cref="Place"/>.</summary>
        public SpawnerId Spawner => new(_native.spawner);

        /// <summary>The first stack that received items, or the one that was dropped.</summary>
        public StackId Stack => new(_native.stack);

        /// <summary>The first container that received items.</summary>
        public ContainerId Container => new(_native.container);

        /// <summary>A sentence fit for a player.</summary>
        public override string ToString() => Refusal.Sentence();
    }

    public static class Refusals
    {
        private static readonly string?[] Sentences = new string[Enum.GetValues(typeof(Refusal)).Length];

        /// <summary>A sentence fit for a player, in English.</summary>
        public static unsafe string Sentence(this Refusal refusal) =>
            Sentences[Checked(refusal)] ??= Native.Text(Native.lockstow_refusal_sentence((uint)refusal));

        internal static uint Checked(Refusal refusal) =>
            (uint)refusal < Sentences.Length ? (uint)refusal : throw new ArgumentOutOfRangeException(nameof(refusal));
    }

    public enum HandAction
    {
        Draw,
        Stow,
        Use,
    }

    /// <summary>One timed step of drawing, stowing or using.</summary>
    public readonly struct ReachStep
    {
        private readonly LockstowStep _native;

        internal ReachStep(LockstowStep native) => _native = native;

        public HandAction Action =>
            _native.is_draw != 0 ? HandAction.Draw : _native.is_use != 0 ? HandAction.Use : HandAction.Stow;
        public StackId Stack => new(_native.stack);
        public ItemId Item => new(_native.item);
        public int Frames => FromC.Count(_native.frames);
    }

    /// <summary>What a command would do now.</summary>
    public readonly struct Preview
    {
        private readonly LockstowPreview _native;

        internal Preview(LockstowPreview native) => _native = native;

        public Outcome Outcome => new(_native.outcome);

        /// <summary>How many steps the reach that it would begin has.</summary>
        public int StepCount => (int)_native.step_count;

        public unsafe ReachStep Step(int index)
        {
            if ((uint)index >= StepCount) throw new ArgumentOutOfRangeException(nameof(index));
            fixed (LockstowStep* steps = &_native.steps0) return new(steps[index]);
        }
    }

    /// <summary>Something that happened in a world. What its kind does not mention is none, null or 0.</summary>
    public readonly partial struct RulesEvent
    {
        private readonly LockstowEvent _native;

        internal RulesEvent(LockstowEvent native) => _native = native;

        public EventKind Kind => (EventKind)_native.kind;

        /// <summary>The actor's owner.</summary>
        public int? Player => FromC.Player(_native.player);

        /// <summary>Whether a UI should show it to that player alone.</summary>
        public bool IsPrivate => Native.lockstow_event_kind_is_private(_native.kind) != 0;

        public ActorId Actor => new(_native.actor);
        public StackId Stack => new(_native.stack);
        public ItemId Item => new(_native.item);
        public int Count => FromC.Count(_native.count);
        public ContainerId Container => new(_native.container);
        public int? X => FromC.Optional(_native.x);
        public int Y => (int)_native.y;
        public int? Slot => FromC.Optional(_native.slot);
        public Refusal Reason => (Refusal)_native.reason;

        /// <summary>The stack that <see cref="Container"/> belongs to; none for one of the actor's own.</summary>
        public StackId Holder => new(HolderAmount);

        public int OldCount => FromC.Count(OldCountAmount);
        public TraitId Trait => new(TraitAmount);
        public SpawnerId Spawner => new(SpawnerAmount);

        /// <summary>How many slots the belt has now.</summary>
        public int Slots => FromC.Count(SlotsAmount);

        /// <summary>How many were used up.</summary>
        public int Consumed => FromC.Count(ConsumedAmount);

        public int Frames => FromC.Count(FramesAmount);

        /// <summary>The actor whose containers, shop or side of a trade it is about.</summary>
        public ActorId Other => new(OtherAmount);

        public StatId Stat => new(StatAmount);

        internal LockstowEvent InC => _native;
    }
}
