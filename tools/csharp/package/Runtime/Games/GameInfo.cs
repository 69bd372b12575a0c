#nullable enable
using System;
using System.Linq;

namespace Lockstow
{
    /// <summary>What kind of game this is. It is the same for every game of a class.</summary>
    public sealed class GameInfo
    {
        public GameInfo(string id) => Id = id;

        /// <summary>Peers and recordings with another id are refused.</summary>
        public string Id { get; }

        /// <summary>Raise it when the same inputs may give other hashes.</summary>
        public int RulesVersion { get; set; } = 1;

        /// <summary>Up to 1000. With 0 it is the content's, or 60 without content.</summary>
        public int FramesPerSecond { get; set; }

        /// <summary>For a rate that is not whole, the seconds that those frames take: 59.94 is 60000 in 1001.</summary>
        public int RateSeconds { get; set; }

        /// <summary>Commands rather than held buttons: a missing input is predicted to be empty.</summary>
        public bool InputsAreLists { get; set; }

        /// <summary>The game has inventories, and so needs content.</summary>
        public bool UsesRules { get; set; }

        /// <summary>What the state struct is called in a field's path.</summary>
        public string StateName { get; set; } = "state";

        /// <summary>
        /// Names this build, such as by its commit, so that a desync can tell whether two peers differ.
        /// </summary>
        public string? Build { get; set; }

        /// <summary>
        /// Lets the state hold floats and padding, for a game whose players all run one binary on one kind of
        /// processor. It names that binary, and a session refuses a peer that gives another name.
        /// </summary>
        public string? OneBuild { get; set; }
    }

    /// <summary>How a match ended.</summary>
    public readonly struct MatchResult
    {
        public MatchResult(uint winners, uint detail = 0) => (Winners, Detail) = (winners, detail);

        public static MatchResult Draw => default;

        /// <summary>A bit for each seat; none for a draw.</summary>
        public uint Winners { get; }

        /// <summary>Your own, such as a score or a reason.</summary>
        public uint Detail { get; }

        public static MatchResult WonBy(int player, uint detail = 0) => new(Seats.Bit(player), detail);

        public bool IsWinner(int player) => (Winners & Seats.Bit(player)) != 0;

        public override string ToString() =>
            Winners == 0 ? "a draw" : "won by player " + string.Join(" and ", Seats.In(Winners));

        internal static MatchResult? Of(LockstowResult result) =>
            result.ended != 0 ? new MatchResult(result.winners, result.detail) : null;
    }

    /// <summary>Sets of seats, which the native library takes as bits.</summary>
    internal static class Seats
    {
        public const int Most = 16;

        public static uint Bit(int player) => player is >= 0 and < Most
            ? 1U << player
            : throw new ArgumentOutOfRangeException(nameof(player), player, "A seat is from 0 to 15.");

        public static int[] In(uint bits) => Enumerable.Range(0, Most).Where(seat => (bits & Bit(seat)) != 0).ToArray();
    }
}
