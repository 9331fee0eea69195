Object.assign(globalThis,{pilothouseJSON:(v:unknown)=>JSON.stringify(v??null)});
