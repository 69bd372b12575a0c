# How the project's libraries and programs are declared. Paths are relative to the calling folder.

# The language level and the warnings of all our own code.
function(lockstow_compile_options target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /permissive- /utf-8 /bigobj $<$<BOOL:${LOCKSTOW_WERROR}>:/WX>)
        # clang-cl conforms already, and refuses this option.
        target_compile_options(${target} PUBLIC $<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/Zc:preprocessor>)
    else()
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wshadow -Wpedantic
                               -Wno-missing-field-initializers $<$<BOOL:${LOCKSTOW_WERROR}>:-Werror>)
    endif()
    if(WIN32)
        # Without it, windows.h defines min and max as macros, and our headers call functions of those names.
        target_compile_definitions(${target} PUBLIC NOMINMAX)
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        # The first takes every file of a unity build for a header; the others misread the code of std::string and
        # std::optional in GCC 12 (GCC bugs 105329 and 80635).
        target_compile_options(${target} PRIVATE -Wno-subobject-linkage -Wno-restrict -Wno-maybe-uninitialized)
    endif()
endfunction()

# For code that spends its time in other targets: it builds sooner with less optimisation.
function(lockstow_optimise_lightly target)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1> $<$<CONFIG:Sanitize>:-O0>)
    endif()
endfunction()

# For code that every game links, and that spends its time elsewhere.
function(lockstow_optimise_for_size target)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Os>)
    endif()
endfunction()

# Sets `result` to the files that match `pattern` anywhere under `dirs`, but for the files and folders in `excluded`.
function(lockstow_glob result pattern dirs excluded)
    set(files "")
    foreach(dir IN LISTS dirs)
        get_filename_component(dir "${dir}" ABSOLUTE)
        file(GLOB_RECURSE found CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "${dir}/${pattern}")
        list(APPEND files ${found})
    endforeach()
    foreach(path IN LISTS excluded)
        list(FILTER files EXCLUDE REGEX "^${path}(/|$)")
    endforeach()
    list(TRANSFORM files PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
    set(${result} "${files}" PARENT_SCOPE)
endfunction()

# Sets `result` to the name by which users include the file `header`.
function(lockstow_header_name result header)
    file(RELATIVE_PATH name "${PROJECT_SOURCE_DIR}" "${header}")
    string(REGEX REPLACE "^tools/" "" name "${name}")
    set(${result} "lockstow/${name}" PARENT_SCOPE)
endfunction()

# Headers stand beside their sources. A target's include folder holds one forwarding header for each of its own, so
# <lockstow/...> finds the headers of the linked libraries and no others.
function(lockstow_forward_headers include_dir headers umbrella)
    file(GLOB_RECURSE stale "${include_dir}/*")
    list(REMOVE_ITEM stale "${umbrella}")
    foreach(header IN LISTS headers)
        lockstow_header_name(name "${header}")
        set(forwarder "${include_dir}/${name}")
        get_filename_component(folder "${forwarder}" DIRECTORY)
        file(RELATIVE_PATH path "${folder}" "${header}")
        file(CONFIGURE OUTPUT "${forwarder}" CONTENT "#include \"@path@\"\n" @ONLY)
        list(REMOVE_ITEM stale "${forwarder}")
    endforeach()
    if(stale)
        file(REMOVE ${stale})
    endif()
endfunction()

# lockstow_link(TARGET PUBLIC|PRIVATE libraries...)
# A missing dependency fails the build of this target alone, so a project that does not link it can do without. The
# installed package does not ask for headers that only our own sources include.
function(lockstow_link target scope)
    foreach(library IN LISTS ARGN)
        if(NOT library MATCHES "^lockstow_dep::(.*)")
            target_link_libraries(${target} ${scope} ${library})
        elseif(NOT TARGET ${library})
            set(complaint "${CMAKE_CURRENT_BINARY_DIR}/${target}_needs_${CMAKE_MATCH_1}.cpp")
            set(text "${target} needs ${CMAKE_MATCH_1}, which CMake did not find; see docs/installing.md")
            file(CONFIGURE OUTPUT "${complaint}" CONTENT "#error ${text}\n")
            get_target_property(sources ${target} SOURCES)
            set_target_properties(${target} PROPERTIES SOURCES "${complaint};${sources}")
            if(PROJECT_IS_TOP_LEVEL)
                message(WARNING "${text}")
            endif()
        else()
            get_target_property(files ${library} INTERFACE_LINK_LIBRARIES)
            if(scope STREQUAL PRIVATE AND NOT files)
                set(library "$<BUILD_INTERFACE:${library}>")
            endif()
            target_link_libraries(${target} ${scope} ${library})
        endif()
    endforeach()
endfunction()

# Writes <lockstow/NAME.hpp>, which includes `headers`, and sets `result` to its path. Those in `with_exceptions` are
# left out for a game that is compiled without exceptions.
function(lockstow_umbrella_header result name headers with_exceptions)
    set(code "#pragma once\n\n// The public headers of lockstow::${name}.\n\n")
    foreach(header IN LISTS headers with_exceptions)
        lockstow_header_name(included "${CMAKE_CURRENT_SOURCE_DIR}/${header}")
        if(header IN_LIST with_exceptions)
            string(APPEND code "#if defined(__cpp_exceptions) && defined(__cpp_rtti)\n#include <${included}>\n#endif\n")
        else()
            string(APPEND code "#include <${included}>\n")
        endif()
    endforeach()
    set(path "${PROJECT_BINARY_DIR}/include/${name}/lockstow/${name}.hpp")
    file(CONFIGURE OUTPUT "${path}" CONTENT "@code@" @ONLY)
    set(${result} "${path}" PARENT_SCOPE)
endfunction()

# lockstow_library(NAME DIRS dirs... [EXCLUDE paths...] [PUBLIC libraries...] [PRIVATE libraries...]
#                  [HEADERS files...] [HEADERS_WITH_EXCEPTIONS files...] [HEADERS_APART files...])
# Makes lockstow_NAME, also called lockstow::NAME, from everything under DIRS. The three lists are its public headers.
# The umbrella header leaves out HEADERS_APART, which need a library that the user may not have, or declare names that
# many games have for types of their own.
function(lockstow_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "DIRS;EXCLUDE;PUBLIC;PRIVATE;HEADERS;HEADERS_WITH_EXCEPTIONS;HEADERS_APART")
    lockstow_glob(sources *.cpp "${arg_DIRS}" "${arg_EXCLUDE}")
    lockstow_glob(headers *.hpp "${arg_DIRS}" "${arg_EXCLUDE}")
    set(target lockstow_${name})
    set(include_dir "${PROJECT_BINARY_DIR}/include/${name}")
    set(umbrella "")
    if(arg_HEADERS)
        lockstow_umbrella_header(umbrella ${name} "${arg_HEADERS}" "${arg_HEADERS_WITH_EXCEPTIONS}")
    endif()
    lockstow_forward_headers("${include_dir}" "${headers}" "${umbrella}")

    set(public_headers ${arg_HEADERS} ${arg_HEADERS_WITH_EXCEPTIONS} ${arg_HEADERS_APART})
    list(TRANSFORM public_headers PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
    foreach(header IN LISTS headers)
        file(RELATIVE_PATH path "${PROJECT_SOURCE_DIR}" "${header}")
        if(public_headers AND NOT path MATCHES "/detail/" AND NOT header IN_LIST public_headers)
            message(FATAL_ERROR "${path} is not among the public headers of ${name}: list it, or move it under detail/")
        endif()
    endforeach()

    add_library(${target} STATIC ${sources})
    add_library(lockstow::${name} ALIAS ${target})
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${include_dir}>")
    lockstow_link(${target} PUBLIC ${arg_PUBLIC})
    lockstow_link(${target} PRIVATE ${arg_PRIVATE})
    lockstow_compile_options(${target})
    set_target_properties(${target} PROPERTIES LOCKSTOW_HEADERS "${public_headers}" LOCKSTOW_UMBRELLA "${umbrella}")

    if(WIN32)
        # MSVC cannot link Debug with Release, so both must fit in one prefix.
        set_target_properties(${target} PROPERTIES DEBUG_POSTFIX -debug)
    endif()

    # Games link these into shared libraries, as the C API does. GCC would then stop inlining, unless told that nobody
    # replaces our functions.
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        target_compile_options(${target} PRIVATE -fno-semantic-interposition)
    endif()
    if(UNIX AND NOT APPLE)
        # A unity build makes a few large objects. This lets a linker leave out the functions that a game never calls.
        target_compile_options(${target} PRIVATE "$<$<CONFIG:Release,MinSizeRel>:-ffunction-sections;-fdata-sections>")
    endif()
    if(NOT PROJECT_IS_TOP_LEVEL AND NOT LOCKSTOW_INSTALL)
        set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
endfunction()

# lockstow_c_program(NAME SOURCES...)
# Makes a C99 executable on the C API, in the root of the build folder. The caller has enabled C.
function(lockstow_c_program name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE lockstow::c)
    # Linking as C++ brings in the run-time library of any sanitizer that the shared library was built with.
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" C_STANDARD 99
                          C_EXTENSIONS OFF LINKER_LANGUAGE CXX UNITY_BUILD OFF)
    if(NOT MSVC)
        target_compile_options(${name} PRIVATE -Wall -Wextra -Wconversion -Wshadow -Wpedantic
                               $<$<BOOL:${LOCKSTOW_WERROR}>:-Werror>)
    endif()
endfunction()

# lockstow_program(NAME [SOURCES files...] [DIRS dirs...] [EXCLUDE paths...] LIBS libraries...)
# Makes the executable NAME in the root of the build folder.
function(lockstow_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;DIRS;EXCLUDE;LIBS")
    lockstow_glob(sources *.cpp "${arg_DIRS}" "${arg_EXCLUDE}")
    add_executable(${name} ${arg_SOURCES} ${sources})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
    lockstow_link(${name} PRIVATE ${arg_LIBS})
    lockstow_compile_options(${name})
endfunction()

# Adds each folder under the calling one that has a CMakeLists.txt.
function(lockstow_add_subfolders)
    file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
    foreach(list IN LISTS lists)
        get_filename_component(folder "${list}" DIRECTORY)
        add_subdirectory("${folder}")
    endforeach()
endfunction()

# lockstow_embed(TARGET HEADER NAMESPACE FILES...)
# Gives the target's sources a "HEADER" that holds each file as a std::string_view: page.html becomes page_html.
function(lockstow_embed target header namespace)
    set(code "#pragma once\n#include <string_view>\nnamespace ${namespace} {\n")
    foreach(path IN LISTS ARGN)
        get_filename_component(name "${path}" NAME)
        string(MAKE_C_IDENTIFIER "${name}" name)
        file(READ "${path}" bytes HEX)
        # Characters rather than a string literal, whose length MSVC limits.
        string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
        string(APPEND code "inline constexpr char ${name}_bytes[] = {${bytes}};\n"
                           "inline constexpr std::string_view ${name}(${name}_bytes, sizeof ${name}_bytes);\n")
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
    endforeach()
    file(CONFIGURE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/embedded/${header}" CONTENT "@code@}\n" @ONLY)
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")
endfunction()
