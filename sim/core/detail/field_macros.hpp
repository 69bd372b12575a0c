#pragma once

// LOCKSTOW_NAME_EACH(owner., a, b) is a list of named values: "a" for owner.a, and "b" for owner.b. The 65th argument
// of LOCKSTOW_PICK is the count in brackets, unless the list is too long.

namespace lockstow::detail {

template <bool Fits = false>
struct TooManyFields {
    static_assert(Fits,
                  "a field list holds at most 64 fields: write archive(LOCKSTOW_FIELDS(...), LOCKSTOW_FIELDS(...))");
};

}  // namespace lockstow::detail

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of an expression.

#define LOCKSTOW_NAME_EACH(owner, ...)                                                                               \
    LOCKSTOW_EXPAND(LOCKSTOW_FOR_COUNT(LOCKSTOW_EXPAND(LOCKSTOW_PICK(                                                \
        __VA_ARGS__, (64), (63), (62), (61), (60), (59), (58), (57), (56), (55), (54), (53), (52), (51), (50), (49), \
        (48), (47), (46), (45), (44), (43), (42), (41), (40), (39), (38), (37), (36), (35), (34), (33), (32), (31),  \
        (30), (29), (28), (27), (26), (25), (24), (23), (22), (21), (20), (19), (18), (17), (16), (15), (14), (13),  \
        (12), (11), (10), (9), (8), (7), (6), (5), (4), (3), (2), (1), none)))(owner, __VA_ARGS__))

// MSVC's traditional preprocessor passes __VA_ARGS__ on as one argument unless it is expanded again.
#define LOCKSTOW_EXPAND(...) __VA_ARGS__
#define LOCKSTOW_PICK(f1, f2, f3, f4, f5, f6, f7, f8, f9, f10, f11, f12, f13, f14, f15, f16, f17, f18, f19, f20, f21, \
                      f22, f23, f24, f25, f26, f27, f28, f29, f30, f31, f32, f33, f34, f35, f36, f37, f38, f39, f40,  \
                      f41, f42, f43, f44, f45, f46, f47, f48, f49, f50, f51, f52, f53, f54, f55, f56, f57, f58, f59,  \
                      f60, f61, f62, f63, f64, count, ...)                                                            \
    count
#define LOCKSTOW_FOR_COUNT(count) LOCKSTOW_SECOND(LOCKSTOW_IF_COUNT count, LOCKSTOW_TOO_MANY, none)
#define LOCKSTOW_IF_COUNT(number) none, LOCKSTOW_##number
#define LOCKSTOW_SECOND(...) LOCKSTOW_EXPAND(LOCKSTOW_SECOND_OF(__VA_ARGS__))
#define LOCKSTOW_SECOND_OF(first, second, ...) second
#define LOCKSTOW_TOO_MANY(...) \
    ::lockstow::detail::TooManyFields<> {}

#define LOCKSTOW_1(o, field) ::cereal::NameValuePair<decltype((o field))>(#field, o field)
#define LOCKSTOW_2(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_1(o, __VA_ARGS__))
#define LOCKSTOW_3(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_2(o, __VA_ARGS__))
#define LOCKSTOW_4(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_3(o, __VA_ARGS__))
#define LOCKSTOW_5(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_4(o, __VA_ARGS__))
#define LOCKSTOW_6(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_5(o, __VA_ARGS__))
#define LOCKSTOW_7(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_6(o, __VA_ARGS__))
#define LOCKSTOW_8(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_7(o, __VA_ARGS__))
#define LOCKSTOW_9(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_8(o, __VA_ARGS__))
#define LOCKSTOW_10(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_9(o, __VA_ARGS__))
#define LOCKSTOW_11(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_10(o, __VA_ARGS__))
#define LOCKSTOW_12(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_11(o, __VA_ARGS__))
#define LOCKSTOW_13(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_12(o, __VA_ARGS__))
#define LOCKSTOW_14(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_13(o, __VA_ARGS__))
#define LOCKSTOW_15(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_14(o, __VA_ARGS__))
#define LOCKSTOW_16(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_15(o, __VA_ARGS__))
#define LOCKSTOW_17(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_16(o, __VA_ARGS__))
#define LOCKSTOW_18(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_17(o, __VA_ARGS__))
#define LOCKSTOW_19(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_18(o, __VA_ARGS__))
#define LOCKSTOW_20(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_19(o, __VA_ARGS__))
#define LOCKSTOW_21(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_20(o, __VA_ARGS__))
#define LOCKSTOW_22(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_21(o, __VA_ARGS__))
#define LOCKSTOW_23(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_22(o, __VA_ARGS__))
#define LOCKSTOW_24(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_23(o, __VA_ARGS__))
#define LOCKSTOW_25(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_24(o, __VA_ARGS__))
#define LOCKSTOW_26(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_25(o, __VA_ARGS__))
#define LOCKSTOW_27(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_26(o, __VA_ARGS__))
#define LOCKSTOW_28(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_27(o, __VA_ARGS__))
#define LOCKSTOW_29(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_28(o, __VA_ARGS__))
#define LOCKSTOW_30(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_29(o, __VA_ARGS__))
#define LOCKSTOW_31(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_30(o, __VA_ARGS__))
#define LOCKSTOW_32(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_31(o, __VA_ARGS__))
#define LOCKSTOW_33(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_32(o, __VA_ARGS__))
#define LOCKSTOW_34(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_33(o, __VA_ARGS__))
#define LOCKSTOW_35(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_34(o, __VA_ARGS__))
#define LOCKSTOW_36(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_35(o, __VA_ARGS__))
#define LOCKSTOW_37(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_36(o, __VA_ARGS__))
#define LOCKSTOW_38(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_37(o, __VA_ARGS__))
#define LOCKSTOW_39(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_38(o, __VA_ARGS__))
#define LOCKSTOW_40(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_39(o, __VA_ARGS__))
#define LOCKSTOW_41(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_40(o, __VA_ARGS__))
#define LOCKSTOW_42(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_41(o, __VA_ARGS__))
#define LOCKSTOW_43(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_42(o, __VA_ARGS__))
#define LOCKSTOW_44(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_43(o, __VA_ARGS__))
#define LOCKSTOW_45(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_44(o, __VA_ARGS__))
#define LOCKSTOW_46(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_45(o, __VA_ARGS__))
#define LOCKSTOW_47(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_46(o, __VA_ARGS__))
#define LOCKSTOW_48(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_47(o, __VA_ARGS__))
#define LOCKSTOW_49(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_48(o, __VA_ARGS__))
#define LOCKSTOW_50(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_49(o, __VA_ARGS__))
#define LOCKSTOW_51(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_50(o, __VA_ARGS__))
#define LOCKSTOW_52(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_51(o, __VA_ARGS__))
#define LOCKSTOW_53(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_52(o, __VA_ARGS__))
#define LOCKSTOW_54(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_53(o, __VA_ARGS__))
#define LOCKSTOW_55(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_54(o, __VA_ARGS__))
#define LOCKSTOW_56(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_55(o, __VA_ARGS__))
#define LOCKSTOW_57(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_56(o, __VA_ARGS__))
#define LOCKSTOW_58(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_57(o, __VA_ARGS__))
#define LOCKSTOW_59(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_58(o, __VA_ARGS__))
#define LOCKSTOW_60(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_59(o, __VA_ARGS__))
#define LOCKSTOW_61(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_60(o, __VA_ARGS__))
#define LOCKSTOW_62(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_61(o, __VA_ARGS__))
#define LOCKSTOW_63(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_62(o, __VA_ARGS__))
#define LOCKSTOW_64(o, field, ...) LOCKSTOW_1(o, field), LOCKSTOW_EXPAND(LOCKSTOW_63(o, __VA_ARGS__))

// NOLINTEND(bugprone-macro-parentheses)
