using System;
using System.Runtime.InteropServices;
using Lockstow;

struct Stick
{
    public sbyte X, Y;
}

[StructLayout(LayoutKind.Sequential, Pack = 1)]
struct Runner
{
    public Vec2 Position;
    public uint Score;
}

struct Field
{
    public Array2<Runner> Runners;
    public Vec2 Flag;
    public FixedRandom Random;
}

[GameEvent(1)]
struct Scored
{
    public byte Player;
}

sealed class Chase : Game<Field>
{
    public override GameInfo Info => new("chase") { StateName = "field" };

    protected override void Start(Setup setup)
    {
        if (setup.Players != 2) throw new ArgumentException("chase is for 2 players");
        State.Random = FixedRandom.Stream(setup.Seed, "flag");
        MoveFlag();
    }

    protected override void Step(Inputs inputs)
    {
        foreach (var (player, stick) in inputs.As<Stick>())
        {
            Label("running");
            ref Runner runner = ref State.Runners[player];
            runner.Position += new Vec2(stick.X, stick.Y).Normalized / 4;
            if (Vec2.Distance(runner.Position, State.Flag) > 1) continue;
            Emit(new Scored { Player = (byte)player });
            MoveFlag();
            if (++runner.Score < 3) continue;
            EndMatch(MatchResult.WonBy(player));
            return;
        }
    }

    void MoveFlag() => State.Flag = new Vec2(State.Random.Between(-10, 10), State.Random.Between(-10, 10));

    public Stick TowardsFlag(int player)
    {
        Vec2 way = (State.Flag - State.Runners[player].Position).Normalized;
        return new Stick { X = (sbyte)(way.X * 4).Round(), Y = (sbyte)(way.Y * 4).Round() };
    }

    protected override void RandomInput(int player, ref FixedRandom random, InputWriter input) =>
        input.Write(random.Chance(1, 4) ? default : TowardsFlag(player));
}
