#nullable enable
using System;
using System.Collections.Generic;

namespace Lockstow
{
    // The queries that give one answer. An actor that does not exist throws, with Status.NotFound.
    public sealed unsafe partial class World
    {
        private readonly Dictionary<long, string> _contentText = new();
        private readonly Dictionary<(string, ulong), string> _names = new();

        /// <summary>Null if there is no such actor.</summary>
        public ActorView? Actor(ActorId actor)
        {
            LockstowActor view = default;
            return Found(Native.lockstow_actor(Handle, actor.Value, &view)) ? new ActorView(view) : null;
        }

        /// <summary>The name given to <see cref="Spawn"/>.</summary>
        public string Name(ActorId actor) =>
            Native.Text((text, room, size) => Native.lockstow_actor_name(Handle, actor.Value, text, room, size));

        /// <summary>The name of an item or any other definition. It allocates only the first time.</summary>
        public string Name<TId>(TId id) where TId : IDefinitionId =>
            _names.TryGetValue((id.Domain, id.Number), out string? name) ? name : NewName(id.Domain, id.Number);

        /// <summary>Whether the actor or its style has this tag or a child of it.</summary>
        public bool HasTag(ActorId actor, string tag)
        {
            byte has;
            fixed (byte* text = Native.Utf8(tag, stackalloc byte[Names.Room]))
            {
                Native.Check(Native.lockstow_has_tag(Handle, actor.Value, text, &has));
            }
            return has != 0;
        }

        /// <summary>How many of an item the actor has in all of its containers, at any depth.</summary>
        public long Count(ActorId actor, ItemId item)
        {
            long count;
            Native.Check(Native.lockstow_count(Handle, actor.Value, item.Value, (ulong*)&count));
            return count;
        }

        /// <summary>How many of an item the actor's player could pay.</summary>
        public long Spendable(ActorId actor, ItemId item)
        {
            long spendable;
            Native.Check(Native.lockstow_spendable(Handle, actor.Value, item.Value, (ulong*)&spendable));
            return spendable;
        }

        /// <summary>A value, such as durability, that belongs to one stack. Null if it has no such trait.</summary>
        public Fixed? Trait(StackId stack, string trait)
        {
            long raw;
            fixed (byte* text = Native.Utf8(trait, stackalloc byte[Names.Room]))
            {
                return Found(Native.lockstow_trait(Handle, stack.Value, text, &raw)) ? Fixed.FromRaw(raw) : null;
            }
        }

        /// <summary>The stack in hand that occupies a place, such as "right".</summary>
        public StackView? InPlace(ActorId actor, string place)
        {
            LockstowStack stack;
            fixed (byte* text = Native.Utf8(place, stackalloc byte[Names.Room]))
            {
                Native.Check(Native.lockstow_in_place(Handle, actor.Value, text, &stack));
            }
            return FromC.Stack(stack);
        }

        /// <summary>A stat's base, and what equipped and drawn stacks add to it.</summary>
        public Fixed Stat(ActorId actor, string stat)
        {
            long total;
            fixed (byte* text = Native.Utf8(stat, stackalloc byte[Names.Room]))
            {
                Native.Check(Native.lockstow_stat(Handle, actor.Value, text, &total));
            }
            return Fixed.FromRaw(total);
        }

        /// <summary>What <see cref="SetStat"/> last set, or 0.</summary>
        public Fixed BaseStat(ActorId actor, string stat)
        {
            long raw;
            fixed (byte* text = Native.Utf8(stat, stackalloc byte[Names.Room]))
            {
                Native.Check(Native.lockstow_base_stat(Handle, actor.Value, text, &raw));
            }
            return Fixed.FromRaw(raw);
        }

        /// <summary>Whether the actor's stats are now at least those that the item requires.</summary>
        public bool MeetsRequirements(ActorId actor, ItemId item)
        {
            byte met;
            Native.Check(Native.lockstow_meets_requirements(Handle, actor.Value, item.Value, &met));
            return met != 0;
        }

        /// <summary>The stack that blocks an equipment slot of the actor, or of its <paramref name="holder"/>; or none.</summary>
        public StackId Blocker(ActorId actor, ContainerId container, int slot, StackId holder = default)
        {
            uint stack, index = Arguments.NotNegative(slot, nameof(slot));
            Native.Check(Native.lockstow_blocker(Handle, actor.Value, holder.Value, container.Value, index, &stack));
            return new(stack);
        }

        /// <summary>The frames until the actor may use the item again; 0 if no cooldown is in the way.</summary>
        public int CooldownLeft(ActorId actor, ItemId item)
        {
            uint frames;
            Native.Check(Native.lockstow_cooldown_left(Handle, actor.Value, item.Value, &frames));
            return FromC.Count(frames);
        }

        /// <summary>
        /// Why a container of <paramref name="owner"/>, or of its <paramref name="holder"/>, is shut to the actor's
        /// player; <see cref="Refusal.None"/> if it is open.
        /// </summary>
        public Refusal Access(ActorId actor, ActorId owner, ContainerId container, StackId holder = default)
        {
            uint refusal;
            Native.Check(Native.lockstow_access(Handle, actor.Value, owner.Value, holder.Value, container.Value, &refusal));
            return (Refusal)refusal;
        }

        /// <summary>The actor's trade with another, if they have one.</summary>
        public TradeView? Trade(ActorId actor, ActorId other)
        {
            foreach (TradeView trade in Trades(actor, stackalloc TradeView[64]))
            {
                if (trade.Other == other) return trade;
            }
            return null;
        }

        /// <summary>Text of the content, which stays where it is for as long as the game lives.</summary>
        private string Kept(byte* text)
        {
            if (!_contentText.TryGetValue((long)text, out string? kept)) _contentText[(long)text] = kept = Native.Text(text);
            return kept;
        }

        private string NewName(string domain, ulong id) => _names[(domain, id)] = Native.Text((text, room, size) =>
        {
            fixed (byte* kind = Native.Utf8(domain)) return Native.lockstow_name(Handle, kind, id, text, room, size);
        });

        private static bool Found(Status status)
        {
            if (status != Status.NotFound) Native.Check(status);
            return status == Status.Ok;
        }
    }
}
