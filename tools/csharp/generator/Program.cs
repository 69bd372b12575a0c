using System;
using System.IO;
using System.Linq;

namespace Lockstow.Generator
{
    /// <summary>Writes the C# declarations of the C API, or checks that they still match its headers.</summary>
    internal static class Program
    {
        private static int Main(string[] arguments)
        {
            if (arguments.Length != 3 || arguments[0] is not ("write" or "check"))
            {
                Console.Error.WriteLine("usage: Generator write|check HEADER_FOLDER OUTPUT.cs");
                return 2;
            }
            var declarations = new Declarations();
            foreach (string header in Directory.GetFiles(arguments[1], "*.h").OrderBy(path => path, StringComparer.Ordinal))
            {
                declarations.Read(File.ReadAllText(header));
            }
            string code = new NativeWriter(declarations).Write();
            if (arguments[0] == "write")
            {
                File.WriteAllText(arguments[2], code);
            }
            else if (File.ReadAllText(arguments[2]).ReplaceLineEndings("\n") != code)
            {
                Console.Error.WriteLine($"{arguments[2]} does not match the C headers. Run `tools/dev csharp generate`.");
                return 1;
            }
            return 0;
        }
    }
}
