using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;

namespace Lockstow.Generator
{
    /// <summary>A member or a parameter. <c>Length</c> is that of an array, or 0. A callback has parameters.</summary>
    internal sealed record Variable(string Type, int Pointers, string Name, int Length, List<Variable>? Parameters = null);

    internal sealed record Struct(string Name, List<Variable> Members);

    internal sealed record Enumeration(string Name, List<(string Name, string? Value)> Values);

    /// <summary>What the C headers declare. It knows only the C that they use, and throws on any other.</summary>
    internal sealed class Declarations
    {
        public List<(string Name, string Value)> Constants { get; } = new();
        public List<Enumeration> Enumerations { get; } = new();
        public List<Struct> Structs { get; } = new();
        public HashSet<string> Handles { get; } = new();
        public Dictionary<string, string> Aliases { get; } = new();
        public List<Variable> Callbacks { get; } = new();
        public List<Variable> Functions { get; } = new();

        public void Read(string header)
        {
            header = Regex.Replace(header.ReplaceLineEndings("\n").Replace("\\\n", " "), "//.*", "");
            foreach (Match constant in Regex.Matches(header, @"^#define (\w+) +(UINT32_MAX|(?:0x)?[0-9A-F]+U?) *$", RegexOptions.Multiline))
            {
                Constants.Add((constant.Groups[1].Value, constant.Groups[2].Value));
            }
            header = Regex.Replace(Regex.Replace(header, "^#.*", "", RegexOptions.Multiline), @"\s+", " ");
            foreach (Match statement in Regex.Matches(header, @"(?:[^;{]|\{[^}]*\})+"))
            {
                if (statement.Value.Trim().Length != 0) ReadStatement(statement.Value.Trim());
            }
        }

        private static bool Matches(string text, string pattern, out string[] parts)
        {
            Match match = Regex.Match(text, $"^{pattern}$");
            parts = match.Groups.Values.Skip(1).Select(group => group.Value.Trim()).ToArray();
            return match.Success;
        }

        private static string[] Split(string text, char separator) =>
            text.Split(separator, StringSplitOptions.TrimEntries | StringSplitOptions.RemoveEmptyEntries);

        private void ReadStatement(string text)
        {
            if (Matches(text, @"typedef enum (\w+) \{(.*)\} \w+", out string[] parts))
            {
                var values = Split(parts[1], ',').Select(value => Split(value, '='));
                Enumerations.Add(new(parts[0], values.Select(value => (value[0], value.ElementAtOrDefault(1))).ToList()));
            }
            else if (Matches(text, @"typedef struct (\w+) \{(.*)\} \w+", out parts))
            {
                Structs.Add(new(parts[0], Split(parts[1], ';').SelectMany(ReadVariables).ToList()));
            }
            else if (Matches(text, @"typedef struct (\w+) \w+", out parts))
            {
                Handles.Add(parts[0]);
            }
            else if (Matches(text, @"typedef (\w+) (\w+)", out parts))
            {
                Aliases.Add(parts[1], parts[0]);
            }
            else if (Matches(text, "typedef (.*)", out parts))
            {
                Callbacks.Add(ReadVariables(parts[0]).Single());
            }
            else if (Matches(text, @"LOCKSTOW_API ([^(]*)\((.*)\)", out parts))
            {
                Functions.Add(ReadVariables(parts[0]).Single() with { Parameters = ReadParameters(parts[1]) });
            }
            else
            {
                throw new FormatException($"unknown declaration: {text}");
            }
        }

        /// <summary>An array among parameters is a pointer.</summary>
        private List<Variable> ReadParameters(string text) => text == "void"
            ? new()
            : Split(text, ',').SelectMany(ReadVariables)
                .Select(one => one.Length == 0 ? one : one with { Pointers = one.Pointers + 1, Length = 0 }).ToList();

        private int LengthOf(string text) =>
            int.Parse("0" + (Constants.Find(constant => constant.Name == text).Value ?? text), CultureInfo.InvariantCulture);

        private IEnumerable<Variable> ReadVariables(string text)
        {
            if (Matches(text, @"([^(]*)\(\*(\w+)\)\((.*)\)", out string[] parts))
            {
                return new[] { ReadVariables($"{parts[0]} {parts[1]}").Single() with { Parameters = ReadParameters(parts[2]) } };
            }
            string[] words = Regex.Split(Regex.Replace(text, @"\b(const|struct)\b", "").Trim(), @"(?<=^\w+)\b");
            return Split(words[1], ',').Select(name => Matches(name, @"([* ]*)(\w+)(?:\[(\w+)\])?", out string[] shape)
                ? new Variable(words[0], shape[0].Count(mark => mark == '*'), shape[1], LengthOf(shape[2]))
                : throw new FormatException($"unknown declaration: {text}"));
        }
    }
}
