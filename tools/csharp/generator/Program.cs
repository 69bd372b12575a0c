using System;
using System.IO;
using System.Linq;

namespace Lockstow.Generator
{
    /// <summary>Writes the C# declarations of the C API and the rules, or checks that they still match the headers.</summary>
    internal static class Program
    {
        private static int Main(string[] arguments)
        {
            if (arguments.Length != 5 || arguments[0] is not ("write" or "check"))
            {
                Console.Error.WriteLine("usage: Generator write|check C_HEADER_FOLDER OUTPUT.cs RULES_FOLDER OUTPUT.cs");
                return 2;
            }
            var declarations = new Declarations();
            foreach (string header in Directory.GetFiles(arguments[1], "*.h").OrderBy(path => path, StringComparer.Ordinal))
            {
                declarations.Read(File.ReadAllText(header));
            }
            bool write = arguments[0] == "write";
            bool native = Update(arguments[2], new NativeWriter(declarations).Write(), write);
            bool rules = Update(arguments[4], new RulesWriter(arguments[3]).Write(), write);
            return native && rules ? 0 : 1;
        }

        /// <summary>Whether the file has this code in the end.</summary>
        private static bool Update(string path, string code, bool write)
        {
            if (write) File.WriteAllText(path, code);
            if (File.ReadAllText(path).ReplaceLineEndings("\n") == code) return true;
            Console.Error.WriteLine($"{path} does not match the headers. Run `tools/dev csharp generate`.");
            return false;
        }
    }
}
