// Prints every AMDGPU opcode that LLVM can encode, with distinct registers, and what LLVM knows of each
// operand. One line each, with tabs between: opcode, text, operands, implicit uses, implicit definitions. An
// operand is REGISTER/ACCEPTS/WIDTH/ACCESS. Built and run by generate.py.

#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Support/raw_ostream.h>

#include <set>

using namespace llvm;

namespace
{

struct Describer {
    const MCRegisterInfo &registers;
    const MCInstrInfo &instructions;
    const MCSubtargetInfo &subtarget;
    MCInstPrinter &printer;
    std::vector<unsigned> modes; // Of wave32 and wave64.

    bool isIn(MCRegister reg, StringRef file) const
    {
        return StringRef(registers.getName(reg)).starts_with(file);
    }

    // A vector register where the class has one, and never one that the instruction already has.
    MCRegister pick(const MCRegisterClass &choices, const std::set<unsigned> &taken) const
    {
        for (const char *file : {"VGPR", "AGPR", "SGPR", ""})
            for (MCRegister reg : choices)
                if (isIn(reg, file) && !taken.count(reg))
                    return reg;
        return {};
    }

    std::string accepts(const MCRegisterClass &choices, const MCOperandInfo &info) const
    {
        if (isMask(info) || Regex("^SReg_1(_|$)").match(registers.getRegClassName(&choices)))
            return "m";
        std::string letters;
        for (const char *file : {"VGPR", "AGPR", "SGPR"})
            if (any_of(choices, [&](MCRegister reg) { return isIn(reg, file); }))
                letters += static_cast<char>(tolower(file[0]));
        return letters + (info.OperandType >= MCOI::OPERAND_FIRST_TARGET ? "c" : "");
    }

    // A lane mask is what changes size with the wave.
    bool isMask(const MCOperandInfo &info) const
    {
        std::set<unsigned> sizes;
        for (unsigned mode : modes)
            if (int id = instructions.getOpRegClassID(info, mode); id >= 0)
                sizes.insert(registers.getRegClass(id).getSizeInBits());
        return sizes.size() > 1;
    }

    void describe(unsigned opcode) const
    {
        const MCInstrDesc &description = instructions.get(opcode);
        MCInst instruction;
        instruction.setOpcode(opcode);
        std::set<unsigned> taken;
        std::string operands;
        raw_string_ostream out(operands);
        for (unsigned i = 0; i < description.getNumOperands(); i++) {
            const MCOperandInfo &info = description.operands()[i];
            int id = instructions.getOpRegClassID(info, subtarget.getHwMode(MCSubtargetInfo::HwMode_RegInfo));
            if (id < 0) {
                instruction.addOperand(MCOperand::createImm(0));
                continue;
            }
            const MCRegisterClass &choices = registers.getRegClass(id);
            int tie = description.getOperandConstraint(i, MCOI::TIED_TO);
            MCRegister reg = tie >= 0 ? instruction.getOperand(tie).getReg() : pick(choices, taken);
            taken.insert(reg);
            instruction.addOperand(MCOperand::createReg(reg));
            out << registers.getName(reg) << '/' << accepts(choices, info) << '/'
                << (choices.getSizeInBits() + 31) / 32 << '/' << (i < description.getNumDefs() ? "w " : "r ");
        }
        outs() << instructions.getName(opcode) << '\t';
        std::string text;
        raw_string_ostream textOut(text);
        printer.printInst(&instruction, 0, "", subtarget, textOut);
        outs() << StringRef(text).trim() << '\t' << operands;
        for (ArrayRef<MCPhysReg> list : {description.implicit_uses(), description.implicit_defs()}) {
            outs() << '\t';
            for (MCRegister reg : list)
                outs() << registers.getName(reg) << ' ';
        }
        outs() << '\n';
    }
};

} // namespace

// Arguments: the processor to print for, and a pattern that picks its opcodes by name.
int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    Triple triple("amdgcn-amd-amdhsa");
    std::string error;
    const Target *target = TargetRegistry::lookupTarget(triple, error);
    const MCRegisterInfo &registers = *target->createMCRegInfo(triple);
    const MCInstrInfo &instructions = *target->createMCInstrInfo();
    const MCAsmInfo &syntax = *target->createMCAsmInfo(registers, triple, MCTargetOptions());
    Describer describer{registers, instructions, *target->createMCSubtargetInfo(triple, argv[1], ""),
                        *target->createMCInstPrinter(triple, 0, syntax, instructions, registers)};
    for (const char *waveSize : {"+wavefrontsize32", "+wavefrontsize64"})
        describer.modes.push_back(target->createMCSubtargetInfo(triple, "gfx1200", waveSize)
                                      ->getHwMode(MCSubtargetInfo::HwMode_RegInfo));

    Regex wanted(argv[2]);
    for (unsigned opcode = 0; opcode < instructions.getNumOpcodes(); opcode++)
        if (!instructions.get(opcode).isPseudo() && wanted.match(instructions.getName(opcode)))
            describer.describe(opcode);
}
