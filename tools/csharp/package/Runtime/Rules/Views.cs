#nullable enable
using System;

// Views are copies of what the world held when it was asked. They do not follow later commands.

namespace Lockstow
{
    /// <summary>The numbers of the C API as C# has them.</summary>
    internal static class FromC
    {
        public static int Count(uint number) => (int)Math.Min(number, int.MaxValue);

        public static int? Optional(uint number) => number == Native.LOCKSTOW_NONE ? null : Count(number);

        public static uint? Frame(uint frame) => frame == Native.LOCKSTOW_NONE ? null : frame;

        public static int? Player(uint player) => player == Native.LOCKSTOW_NOBODY ? null : (int)player;

        public static StackView? Stack(LockstowStack stack) => stack.id == 0 ? null : new StackView(stack);
    }

    /// <summary>Some of one item, in one location.</summary>
    public readonly struct StackView
    {
        private readonly LockstowStack _native;

        internal StackView(LockstowStack native) => _native = native;

        public StackId Id => new(_native.id);
        public ItemId Item => new(_native.item);
        public int Count => FromC.Count(_native.count);
        public ContainerId Container => new(_native.container);

        /// <summary>The stack that its container belongs to; none for one of the actor's own.</summary>
        public StackId Holder => new(_native.holder);

        /// <summary>Null on a belt that takes no space.</summary>
        public Address? Address =>
            FromC.Optional(_native.x) is int x ? new Address(Container, x, (int)_native.y, _native.rotated != 0) : null;

        /// <summary>Null off the belt.</summary>
        public int? Slot => FromC.Optional(_native.slot);

        public bool IsCarried => _native.carried != 0;
        public bool IsEquipped => _native.equipped != 0;
        public bool IsDrawn => _native.drawn != 0;

        /// <summary>Whether it will come back to hand when its places are free.</summary>
        public bool IsWaiting => _native.waiting != 0;
    }

    /// <summary>An actor's owner, position and what it is busy with.</summary>
    public readonly struct ActorView
    {
        private readonly LockstowActor _native;

        internal ActorView(LockstowActor native) => _native = native;

        public ActorId Id => new(_native.id);

        /// <summary>Null if only the game's own code commands it.</summary>
        public int? Player => FromC.Player(_native.player);

        public KindId Kind => new(_native.kind);

        /// <summary>Your own key, as given to <see cref="Spawn"/>.</summary>
        public ulong Entity => _native.entity;

        public BeltId Belt => new(_native.belt);
        public ConfigId Config => new(_native.config);
        public StyleId Style => new(_native.style);
        public Vec2 Position => _native.position;

        /// <summary>The drawn weapon that combat uses.</summary>
        public StackId Driver => new(_native.driver);

        public int? DriverSlot => FromC.Optional(_native.driver_slot);

        /// <summary>The frame at which its combat move ends.</summary>
        public uint? BusyUntil => FromC.Frame(_native.busy_until);

        /// <summary>The running step of a reach, which ends at the frame <see cref="StepEnds"/>.</summary>
        public ReachStep? Step => StepEnds == null ? null : new ReachStep(_native.step);

        public uint? StepEnds => FromC.Frame(_native.step_ends);
        public bool IsReplacementDue => _native.replacement_due != 0;
        public bool IsEquipmentBlocked => _native.equipment_blocked != 0;
        public bool IsBeltBlocked => _native.belt_blocked != 0;
    }

    /// <summary>A slot of a belt.</summary>
    public readonly struct SlotView
    {
        internal SlotView(LockstowSlot native, string filter) =>
            (Filter, Stack, IsLit, KeptFor) = (filter, FromC.Stack(native.stack), native.lit != 0, new(native.kept_for));

        public string Filter { get; }

        /// <summary>Null in an empty slot.</summary>
        public StackView? Stack { get; }

        public bool IsLit { get; }

        /// <summary>The item that an empty slot waits for, or none.</summary>
        public ItemId KeptFor { get; }
    }

    public readonly struct ContainerView
    {
        private readonly LockstowContainer _native;

        internal ContainerView(LockstowContainer native) => _native = native;

        public ContainerId Id => new(_native.id);

        /// <summary>Of what it holds, exact to three decimals.</summary>
        public decimal Weight => _native.weight_thousandths / 1000m;

        /// <summary>Null unless it is a hotbar that has one.</summary>
        public int? ActiveSlot => FromC.Optional(_native.active_slot);
    }

    /// <summary>Something that an equipped or drawn stack lets an actor do.</summary>
    public readonly struct AbilityView
    {
        internal AbilityView(LockstowAbility native, string name) =>
            (Name, Source, Item) = (name, new(native.source), new(native.item));

        public string Name { get; }

        /// <summary>None for the actor's default item.</summary>
        public StackId Source { get; }

        public ItemId Item { get; }
    }

    /// <summary>A model to attach to an actor when drawing it.</summary>
    public readonly struct ShownView
    {
        internal unsafe ShownView(LockstowShown native, string asset, string socket)
        {
            (Asset, Socket, Source) = (asset, socket, new(native.source));
            (Offset, Rotation, Scale) = (*(Vec3*)native.offset, *(Vec3*)native.rotation, *(Vec3*)native.scale);
        }

        public string Asset { get; }
        public string Socket { get; }
        public Vec3 Offset { get; }
        public Vec3 Rotation { get; }
        public Vec3 Scale { get; }
        public StackId Source { get; }
    }

    /// <summary>A stack that lies on the ground.</summary>
    public readonly struct GroundView
    {
        private readonly LockstowGroundStack _native;

        internal GroundView(LockstowGroundStack native) => _native = native;

        public StackId Id => new(_native.id);
        public ItemId Item => new(_native.item);
        public int Count => FromC.Count(_native.count);
        public Vec2 Position => _native.position;
    }

    public readonly struct SpawnerView
    {
        private readonly LockstowSpawner _native;

        internal SpawnerView(LockstowSpawner native) => _native = native;

        public SpawnerId Id => new(_native.id);
        public SpawnerKindId Kind => new(_native.kind);
        public ItemId Item => new(_native.item);
        public Vec2 Position => _native.position;

        /// <summary>The frame from which it has an item to give.</summary>
        public uint ReadyAt => _native.ready_at;
    }

    /// <summary>What <see cref="Open"/> has opened for an actor.</summary>
    public readonly struct OpeningView
    {
        internal OpeningView(LockstowOpening native) => (Owner, Container) = (new(native.owner), new(native.container));

        public ActorId Owner { get; }

        /// <summary>None for all of them.</summary>
        public ContainerId Container { get; }
    }

    /// <summary>What a shop asks or pays for one of an item.</summary>
    public readonly struct PriceView
    {
        private readonly LockstowPrice _native;

        internal PriceView(LockstowPrice native) => _native = native;

        public ItemId Item => new(_native.item);
        public ItemId Currency => new(_native.currency);
        public long Price => _native.price;

        /// <summary>Else the shop buys it.</summary>
        public bool Sells => _native.sells != 0;
    }

    /// <summary>A trade, as one of its two actors sees it.</summary>
    public readonly struct TradeView
    {
        private readonly LockstowTrade _native;

        internal TradeView(LockstowTrade native) => _native = native;

        public ActorId Other => new(_native.other);

        /// <summary>For <see cref="Accept"/>.</summary>
        public int Revision => FromC.Count(_native.revision);

        public bool Accepted => _native.accepted != 0;
        public bool OtherAccepted => _native.other_accepted != 0;
    }

    public readonly struct OfferView
    {
        internal OfferView(LockstowOffer native) => (Stack, Count) = (new(native.stack), FromC.Count(native.count));

        public StackView Stack { get; }

        /// <summary>How many of it are offered.</summary>
        public int Count { get; }
    }
}
