#nullable enable
using System;

namespace Lockstow
{
    /// <summary>A position in a container: in a list or among slots X is the index, in a grid X and Y are a cell.</summary>
    public readonly struct Address
    {
        public readonly ContainerId Container;
        public readonly int X;
        public readonly int Y;
        public readonly bool Rotated;

        public Address(ContainerId container, int x, int y = 0, bool rotated = false) =>
            (Container, X, Y, Rotated) = (container, x, y, rotated);

        internal LockstowArgument Argument => new()
        {
            form = (uint)ArgumentForm.Address,
            value = Container.Value,
            x = X,
            y = Y,
            rotated = Native.Flag(Rotated),
        };
    }

    /// <summary>A value, such as durability, that belongs to one stack.</summary>
    public readonly struct Trait
    {
        public readonly TraitId Id;
        public readonly Fixed Value;

        public Trait(TraitId id, Fixed value) => (Id, Value) = (id, value);
    }

    public enum Direction
    {
        Next,
        Prev,
    }

    /// <summary>
    /// Where to look for a stack or a container: <c>new Within().In(bag).Of(chest)</c>. The default is the command's
    /// own actor. Only a second <c>In</c> allocates.
    /// </summary>
    public readonly struct Within
    {
        internal readonly LockstowArgument? Innermost;
        internal readonly LockstowArgument[]? Outer;
        internal readonly ActorId Owner;

        private Within(LockstowArgument? innermost, LockstowArgument[]? outer, ActorId owner)
        {
            Innermost = innermost;
            Outer = outer;
            Owner = owner;
        }

        /// <summary>Looks inside a holder. Name the innermost first.</summary>
        public Within In(in StackRef holder)
        {
            Within result = Inside(holder.Name);
            if (holder.Within.Innermost is LockstowArgument next) result = result.Inside(next);
            foreach (LockstowArgument outer in holder.Within.Outer ?? Array.Empty<LockstowArgument>())
            {
                result = result.Inside(outer);
            }
            return holder.Within.Owner.IsNone ? result : result.Of(holder.Within.Owner);
        }

        /// <summary>Looks in another actor.</summary>
        public Within Of(ActorId owner) => new(Innermost, Outer, owner);

        private Within Inside(LockstowArgument holder)
        {
            holder.is_holder = 1;
            if (Innermost == null) return new(holder, null, Owner);
            LockstowArgument[]? outer = Outer;
            Array.Resize(ref outer, (outer?.Length ?? 0) + 1);
            outer[outer.Length - 1] = holder;
            return new(Innermost, outer, Owner);
        }
    }

    /// <summary>
    /// A stack, which is found when the command runs. An item, an item's name, an address, a stack's id and a view of a
    /// stack all convert to one.
    /// </summary>
    public readonly struct StackRef
    {
        internal readonly LockstowArgument Name;
        internal readonly Within Within;

        private StackRef(LockstowArgument name, Within within = default)
        {
            Name = name;
            Within = within;
        }

        /// <summary>A rollback can hand a predicted id to another stack, so say which item you expect there too.</summary>
        public static StackRef ById(StackId id, ItemId item = default) =>
            new(new() { value = id.Value, item = item.Value });

        /// <summary>The item's first stack.</summary>
        public static StackRef First(ItemId item) => new(new() { form = (uint)ArgumentForm.Item, value = item.Value });

        public static StackRef At(Address address) => new(address.Argument);

        /// <summary>The stack on a slot of the belt.</summary>
        public static StackRef OnSlot(int slot) =>
            new(new() { form = (uint)ArgumentForm.Slot, value = Arguments.NotNegative(slot, nameof(slot)) });

        public static implicit operator StackRef(StackId id) => ById(id);
        public static implicit operator StackRef(StackView stack) => ById(stack.Id, stack.Item);
        public static implicit operator StackRef(ItemId item) => First(item);
        public static implicit operator StackRef(string item) => First(item);
        public static implicit operator StackRef(Address address) => At(address);

        /// <summary>The same, looked for inside a holder.</summary>
        public StackRef In(in StackRef holder) => new(Name, Within.In(holder));

        /// <summary>The same, looked for in another actor.</summary>
        public StackRef Of(ActorId owner) => new(Name, Within.Of(owner));
    }

    /// <summary>
    /// Where items are to go. A container, a container's name and an address convert to one. The default is wherever
    /// routing puts them.
    /// </summary>
    public readonly struct Target
    {
        internal readonly LockstowArgument Name;
        internal readonly Within Within;

        private Target(Within within, LockstowArgument name)
        {
            Within = within;
            Name = name;
        }

        public static Target Anywhere => default;

        public static Target Container(ContainerId container) => new(default, new() { value = container.Value });

        public static Target At(Address address) => new(default, address.Argument);

        public static implicit operator Target(ContainerId container) => Container(container);
        public static implicit operator Target(string container) => Container(container);
        public static implicit operator Target(Address address) => At(address);

        /// <summary>The same, inside a holder.</summary>
        public Target In(in StackRef holder) => new(Within.In(holder), Name);

        /// <summary>The same, in another actor.</summary>
        public Target Of(ActorId owner) => new(Within.Of(owner), Name);
    }
}
