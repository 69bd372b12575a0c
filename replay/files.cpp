#include <lockstow/replay/files.hpp>
#include <lockstow/sim/core/detail/files/paths.hpp>

#include <cstdio>
#include <filesystem>
#include <random>

namespace lockstow {

namespace {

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
    File file = open_file(path_of(path), "wb");
    if (!file) return last_file_error(path, "cannot write");
    return std::make_unique<FileSink>(std::move(file), path);
}

Result<std::unique_ptr<Sink>> atomic_file_sink(const std::string& path) {
    namespace fs = std::filesystem;
    std::error_code error;
    const fs::path given = path_of(path);
    const fs::file_status existing = fs::status(given, error);
    // A rename would put a plain file in the place of a device or a pipe.
    if (path.empty() || (fs::exists(existing) && !fs::is_regular_file(existing))) return file_sink(path);

    fs::path target = fs::canonical(given, error);
    if (error) target = given;
    const fs::path temporary = target.parent_path() / (".lockstow-" + std::to_string(std::random_device()()));
    File file = open_file(temporary, "wb");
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

}  // namespace lockstow
