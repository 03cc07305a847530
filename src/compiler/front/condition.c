/* The integer arithmetic of #if. */
#include "compiler/front/token.h"

typedef struct Reader {
    Compilation *compilation;
    Tokens rest;
    Location where;
    int depth;
} Reader;

typedef struct BinaryOperator {
    const char *text;
    int precedence;
    IrOp op;
    bool swaps, negates;
    bool is_logical;
} BinaryOperator;

static const BinaryOperator operators[] = {
    {"||", 1, IR_OR, .is_logical = true},
    {"&&", 2, IR_AND, .is_logical = true},
    {"|", 3, .op = IR_OR},
    {"^", 4, .op = IR_XOR},
    {"&", 5, .op = IR_AND},
    {"==", 6, .op = IR_EQUAL},
    {"!=", 6, IR_EQUAL, .negates = true},
    {"<", 7, .op = IR_LESS},
    {">", 7, IR_LESS, .swaps = true},
    {"<=", 7, .op = IR_LESS_EQUAL},
    {">=", 7, IR_LESS_EQUAL, .swaps = true},
    {"<<", 8, .op = IR_SHIFT_LEFT},
    {">>", 8, .op = IR_SHIFT_RIGHT},
    {"+", 9, .op = IR_ADD},
    {"-", 9, .op = IR_SUBTRACT},
    {"*", 10, .op = IR_MULTIPLY},
    {"/", 10, .op = IR_DIVIDE},
    {"%", 10, .op = IR_DIVIDE},
};

static _Noreturn void complain(Reader *reader)
{
    if (reader->rest.count == 0)
        compilation_fail(reader->compilation, reader->where, "this condition is incomplete");
    compilation_fail(reader->compilation, reader->rest.at->where, "'%s' makes no sense in this condition",
                     reader->rest.at->text);
}

static bool accept(Reader *reader, const char *text)
{
    if (reader->rest.count == 0 || !token_is(reader->rest.at, text))
        return false;
    reader->rest = tokens_slice(reader->rest, 1, reader->rest.count);
    return true;
}

static int32_t calculate(IrOp op, int32_t a, int32_t b)
{
    return ir_evaluate(op, IR_INT, (IrConstant[]){{.i = a}, {.i = b}}).i;
}

static int32_t apply(const BinaryOperator *binary, int32_t a, int32_t b)
{
    if (binary->is_logical)
        return calculate(binary->op, a != 0, b != 0);
    int32_t result = binary->swaps ? calculate(binary->op, b, a) : calculate(binary->op, a, b);
    if (binary->text[0] == '%')
        return calculate(IR_SUBTRACT, a, calculate(IR_MULTIPLY, result, b));
    return binary->negates ? !result : result;
}

static int32_t read_expression(Reader *reader, int precedence);

static int32_t read_operand(Reader *reader)
{
    enum { UNARY = 11 };
    if (accept(reader, "!"))
        return !read_expression(reader, UNARY);
    if (accept(reader, "~"))
        return ~read_expression(reader, UNARY);
    if (accept(reader, "-"))
        return calculate(IR_SUBTRACT, 0, read_expression(reader, UNARY));
    if (accept(reader, "+"))
        return read_expression(reader, UNARY);
    if (accept(reader, "(")) {
        int32_t value = read_expression(reader, 0);
        if (!accept(reader, ")"))
            complain(reader);
        return value;
    }
    if (reader->rest.count == 0)
        complain(reader);

    const Token *token = reader->rest.at;
    char *suffix = NULL;
    int32_t value = (int32_t)g_ascii_strtoll(token->text, &suffix, 0);
    if (token->kind != TOKEN_NAME && (token->kind != TOKEN_NUMBER || suffix[strspn(suffix, "uUlL")]))
        complain(reader);
    accept(reader, token->text);
    return token_is(token, "true") ? 1 : value;
}

static const BinaryOperator *accept_operator(Reader *reader, int precedence)
{
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++)
        if (operators[i].precedence >= precedence && accept(reader, operators[i].text))
            return &operators[i];
    return NULL;
}

static int32_t read_expression(Reader *reader, int precedence)
{
    if (++reader->depth > MAX_NESTING)
        compilation_fail(reader->compilation, reader->where, "this condition nests more than %d deep", MAX_NESTING);
    int32_t value = read_operand(reader);
    for (const BinaryOperator *binary; (binary = accept_operator(reader, precedence));)
        value = apply(binary, value, read_expression(reader, binary->precedence + 1));
    if (precedence == 0 && accept(reader, "?")) {
        int32_t yes = read_expression(reader, 0);
        if (!accept(reader, ":"))
            complain(reader);
        int32_t no = read_expression(reader, 0);
        value = value ? yes : no;
    }
    reader->depth--;
    return value;
}

bool tokens_evaluate(Compilation *compilation, Tokens tokens, Location where)
{
    Reader reader = {compilation, tokens, .where = where};
    int32_t value = read_expression(&reader, 0);
    if (reader.rest.count)
        complain(&reader);
    return value != 0;
}
