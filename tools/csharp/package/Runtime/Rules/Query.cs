#nullable enable
using System;

namespace Lockstow
{
    /// <summary>What a query is about. Each uses the members that it needs.</summary>
    internal struct Question
    {
        public uint Actor;
        public uint Other;
        public Vec2 Centre;
        public Fixed Radius;

        public Question(uint actor, uint other = 0) : this() => (Actor, Other) = (actor, other);
    }

    /// <summary>A call that gives a list, and how to make a view of each element.</summary>
    internal sealed unsafe class Query<TNative, TView> where TNative : unmanaged
    {
        [ThreadStatic]
        private static TNative[]? _answer;

        private readonly Call _call;
        private readonly Func<World, TNative, TView> _view;

        public Query(Call call, Func<World, TNative, TView> view) => (_call, _view) = (call, view);

        public delegate Status Call(IntPtr game, Question question, TNative* list, nuint capacity, nuint* size);

        public TView[] ToArray(World world, Question question = default)
        {
            var views = new TView[Ask(world, question)];
            Convert(world, views);
            return views;
        }

        public Span<TView> Fill(World world, Span<TView> room, Question question = default)
        {
            int count = Ask(world, question);
            Span<TView> views = count <= room.Length ? room.Slice(0, count) : new TView[count];
            Convert(world, views);
            return views;
        }

        private void Convert(World world, Span<TView> views)
        {
            TNative[] answer = _answer!;
            for (int index = 0; index < views.Length; ++index) views[index] = _view(world, answer[index]);
        }

        private int Ask(World world, Question question)
        {
            TNative[] answer = _answer ??= new TNative[64];
            for (nuint size; ; _answer = answer = new TNative[2 * size])
            {
                fixed (TNative* list = answer)
                {
                    Status status = _call(world.Handle, question, list, (nuint)answer.Length, &size);
                    if (status == Status.TooSmall) continue;
                    Native.Check(status);
                    return (int)size;
                }
            }
        }
    }
}
