#include <lockstow/replay/files.hpp>

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <random>

namespace lockstow {

namespace {

struct CloseFile {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

Error last_file_error(const std::string& path, const char* action) {
    return Error{std::string(action) + ": " + std::generic_category().message(errno), ErrorCode::io}.in(path);
}

class FileSink : public Sink {
public:
    FileSink(File file, std::string name) : file_(std::move(file)), name_(std::move(name)) {
        static_cast<void>(std::setvbuf(file_.get(), nullptr, _IONBF, 0));
    }

    Status write(ByteSpan bytes) override {
        if (bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size()) return {};
        return last_file_error(name_, "cannot write");
    }
    Status close() override {
        if (std::fclose(file_.release()) == 0) return {};
        return last_file_error(name_, "cannot write");
    }

protected:
    File file_;
    std::string name_;
};

class ReplacingSink final : public FileSink {
public:
    ReplacingSink(File file, std::string name, std::filesystem::path temporary, std::filesystem::path target)
        : FileSink(std::move(file), std::move(name)), temporary_(std::move(temporary)), target_(std::move(target)) {}
    ~ReplacingSink() override {
        file_.reset();
        std::error_code ignored;
        std::filesystem::remove(temporary_, ignored);
    }

    Status close() override {
        if (Status closed = FileSink::close(); !closed) return closed;
        std::error_code error;
        std::filesystem::rename(temporary_, target_, error);
        if (error) return Error{"cannot replace: " + error.message(), ErrorCode::io}.in(name_);
        return {};
    }

private:
    std::filesystem::path temporary_;
    std::filesystem::path target_;
};

class MemorySink final : public Sink {
public:
    explicit MemorySink(Bytes& bytes) : bytes_(bytes) {}

    Status write(ByteSpan bytes) override {
        bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
        return {};
    }

private:
    Bytes& bytes_;
};

}  // namespace

Result<std::unique_ptr<Sink>> file_sink(const std::string& path) {
    File file(std::fopen(path.c_str(), "wb"));
    if (!file) return last_file_error(path, "cannot write");
    return std::make_unique<FileSink>(std::move(file), path);
}

Result<std::unique_ptr<Sink>> atomic_file_sink(const std::string& path) {
    namespace fs = std::filesystem;
    std::error_code error;
    const fs::file_status existing = fs::status(path, error);
    // A rename would put a plain file in the place of a device or a pipe.
    if (path.empty() || (fs::exists(existing) && !fs::is_regular_file(existing))) return file_sink(path);

    fs::path target = fs::canonical(path, error);
    if (error) target = path;
    const fs::path temporary = target.parent_path() / (".lockstow-" + std::to_string(std::random_device()()));
    File file(std::fopen(temporary.string().c_str(), "wb"));
    if (!file) return last_file_error(path, "cannot write");
    if (fs::exists(existing)) fs::permissions(temporary, existing.permissions(), error);
    return std::make_unique<ReplacingSink>(std::move(file), path, temporary, target);
}

std::unique_ptr<Sink> memory_sink(Bytes& bytes) { return std::make_unique<MemorySink>(bytes); }

Status replace_file(const std::string& path, ByteSpan bytes) {
    const auto sink = atomic_file_sink(path);
    if (!sink) return sink.error();
    if (Status written = (*sink)->write(bytes); !written) return written;
    return (*sink)->close();
}

Result<std::string> read_whole_file(const std::string& path, std::size_t max_size) {
    const File file(std::fopen(path.c_str(), "rb"));
    if (!file) return last_file_error(path, "cannot read");
    std::string text;
    std::array<char, 16384> block{};
    while (std::feof(file.get()) == 0) {
        text.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
        if (std::ferror(file.get()) != 0) return last_file_error(path, "cannot read");
        if (text.size() > max_size)
            return Error{"longer than " + std::to_string(max_size) + " bytes", ErrorCode::over_limit}.in(path);
    }
    return text;
}

}  // namespace lockstow
